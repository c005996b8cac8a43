// Bundles from C.
#include "predjit/bundle.hpp"

#include "runtime/c/handles.hpp"

using namespace predjit;
using namespace predjit::c;

namespace {

BundleOptions bundleOptionsOf(const predjit_bundle_options* given) {
  BundleOptions out;
  if (given == nullptr) return out;
  const predjit_bundle_options in = readStruct(given, "options");
  if (in.device != nullptr) out.device = partialDeviceOf(in.device);
  out.library = libraryOptionsOf(in.library);
  if (in.isa != nullptr) out.options.isa = enumOf(*in.isa, Isa::Avx512, "isa");
  setSwitches(out.options, in.switches, in.switch_count);
  if (in.overrides != nullptr) out.options.overrides = in.overrides;
  if (in.progress == nullptr) return out;
  out.progress = [in](uint32_t done, uint32_t total) {
    if (!in.progress(in.user, done, total)) throw Error("cancelled", "the host stopped the compile");
  };
  return out;
}

}  // namespace

predjit_status predjit_bundle_compile(const char* library, const char* bundle, const predjit_bundle_options* options) {
  return guarded(
      [&] { compileBundle(needText(library, "library"), needText(bundle, "bundle"), bundleOptionsOf(options)); });
}

predjit_status predjit_bundle_inspect(const char* bundle, predjit_bundle_info* info) {
  return guarded([&] {
    const BundleInfo found = inspectBundle(needText(bundle, "bundle"));
    const Device& device = found.device;
    predjit_bundle_info out{0,
                            found.formatVersion,
                            found.files,
                            found.solutions,
                            found.bytes,
                            "",
                            "",
                            "",
                            device.cu_count,
                            device.is_apu,
                            device.chip_id,
                            device.xcc_count,
                            device.lds_bytes,
                            device.l2_bytes,
                            device.clock_khz,
                            device.memory_clock_khz,
                            found.hasCurrentCode,
                            ""};
    writeText(out.release, found.release);
    writeText(out.source_digest, found.sourceDigest);
    writeText(out.arch, device.arch);
    writeText(out.fallback, found.fallback);
    writeStruct(info, out, "info");
  });
}

predjit_status predjit_bundle_verify(const char* bundle) {
  return guarded([&] { verifyBundle(needText(bundle, "bundle")); });
}

predjit_status predjit_bundle_is_stale(const char* bundle, const predjit_library* sources, bool* stale) {
  return guarded([&] { need(stale, "stale") = isStale(needText(bundle, "bundle"), need(sources, "sources").library); });
}
