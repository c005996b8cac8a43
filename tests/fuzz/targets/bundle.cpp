// The data of a bundle. An input's files are its sections, which are sealed with the right checksums before it is
// opened. Plans and their code are trusted, so no input gets the build stamp that would let them run.
#include "predjit/bundle.hpp"

#include "runtime/bundle/contents.hpp"
#include "runtime/bundle/hash.hpp"
#include "tests/fuzz/targets/exercise.hpp"
#include "tests/fuzz/targets/mutate.hpp"
#include "tests/fuzz/targets/random_files.hpp"

namespace predjit::fuzz {
namespace {

namespace bundle = runtime::bundle;
using bundle::Section;

// A Section refers to an earlier file by this checksum, whose last byte is that file's position. Its other fields are
// added to the true ones.
constexpr std::string_view kReference = "@a part";

void resolveReferences(std::string& bytes, std::span<const Section> earlier) {
  constexpr size_t kBefore = offsetof(Section, checksum);
  for (size_t at = kBefore;
       (at = bytes.find(kReference, at)) != std::string::npos && at + kReference.size() < bytes.size(); ++at) {
    const size_t position = static_cast<uint8_t>(bytes[at + kReference.size()]);
    if (position >= earlier.size()) continue;
    Section section;
    std::memcpy(static_cast<void*>(&section), &bytes[at - kBefore], sizeof section);
    const Section& real = earlier[position];
    section = {real.offset + section.offset, real.size + section.size, real.inflatedSize + section.inflatedSize,
               real.checksum};
    std::memcpy(&bytes[at - kBefore], &section, sizeof section);
  }
}

// The first file's bytes are added to the header's, and the last file is the directory.
std::string sealed(std::vector<Part> parts) {
  bundle::ArchiveWriter archive;
  std::vector<Section> sections;
  for (auto& [name, contents] : parts) {
    resolveReferences(contents, sections);
    sections.push_back(name.ends_with(".zlib") ? archive.addCompressed(contents) : archive.add(contents));
  }
  std::string bytes = std::move(archive).finish(parts.back().contents);
  constexpr size_t kSummed = offsetof(bundle::Header, checksum);
  for (size_t i = 0; i < std::min(kSummed, parts[0].contents.size()); ++i)
    bytes[i] = static_cast<char>(bytes[i] + parts[0].contents[i]);
  const uint64_t checksum = bundle::checksumOf(std::string_view(bytes).substr(0, kSummed));
  std::memcpy(&bytes[kSummed], &checksum, sizeof checksum);
  return bytes;
}

Input unsealed(const std::string& path, uint64_t seed) {
  const bundle::ArchiveReader archive(path);
  Input input{.seed = seed, .parts = {{"header", std::string(sizeof(bundle::Header), '\0')}}};
  const auto add = [&](const char* name, std::string contents) {
    Section reference;
    std::memcpy(&reference.checksum, cat(kReference, static_cast<char>(input.parts.size())).data(),
                sizeof reference.checksum);
    input.parts.push_back({name, std::move(contents)});
    return reference;
  };
  bundle::Directory directory = bundle::Directory::decode(archive.read(archive.header().directory));
  directory.buildStamp = "another";
  directory.sourceDigest = directory.release = "";
  for (Section& section : directory.entries) {
    bundle::Entry entry = bundle::Entry::decode(archive.read(section), false);
    entry.ir = add("ir.zlib", archive.read(entry.ir));
    entry.indices = add("indices", archive.read(entry.indices));
    for (Section& block : entry.recordBlocks) block = add("records.zlib", archive.read(block));
    section = add("entry.dat", entry.encode());
  }
  add("directory.dat", directory.encode());
  return input;
}

bool runBundle(std::string_view bytes) {
  const Input input = Input::of(bytes);
  if (input.parts.empty() || bytes.find(bundle::kBuildStamp) != std::string_view::npos) return false;
  const test::Scratch scratch;
  const std::string path = scratch.write("bundle", sealed(input.parts));
  attemptToRead([&] { verifyBundle(path), inspectBundle(path); });
  std::optional<Library> library;
  return attemptToRead([&] { library = Library::open(path); }) && exercise(*library, input.seed);
}

std::vector<std::string> bundleSeeds() {
  std::vector<std::string> seeds;
  for (uint64_t seed = 0; seed < 8; ++seed) {
    const Input input = randomFiles(seed, 2);
    const test::Scratch scratch;
    const std::string path = scratch.path() / "bundle";
    const std::string overrides = scratch.write(
        "overrides", input.profile == "tensile"
                         ? "T,N,256,128,1,512,1,0,512,512,256,f16_r,f16_r,f32_r,1\n"
                         : "transA,transB,grouped_gemm,batch_count,m,n,k,a_type,b_type,c_type,compute_type,"
                           "solution_index\nT,N,0,1,256,128,512,f16_r,f16_r,f16_r,f32_r,1\n");
    compileBundle(input.writeTo(scratch), path,
                  {.device = {seed % 2 == 0 ? "gfx942" : ""},
                   .library = {.profile = input.profile},
                   .options = {.overrides = overrides}});
    seeds.push_back(unsealed(path, seed).bytes());
  }
  return seeds;
}

}  // namespace

const Target kBundleTarget{"bundle", runBundle, bundleSeeds, mutateParts};

}  // namespace predjit::fuzz
