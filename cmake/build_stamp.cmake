# Run as a script. Writes OUTPUT, which defines the stamp by which a bundle knows the build that wrote it.
# A hash of the sources cannot be forgotten, as a version number could be when a layout changes.
file(STRINGS ${LIST} sources ENCODING UTF-8)
set(hashes "")
foreach(source IN LISTS sources)
  file(SHA256 ${source} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 hash "${hashes}")
file(WRITE ${OUTPUT} "namespace predjit::runtime::bundle {\n"
  "extern const char* const kBuildStamp = \"${PREFIX}-${hash}\";\n}\n")
