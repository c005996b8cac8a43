#include "runtime/bundle/bundle_store.hpp"

#include <algorithm>

#include "frontend/format/reader.hpp"
#include "frontend/gemm/device.hpp"
#include "frontend/tensile/loose_ir.hpp"
#include "ir/text/text.hpp"
#include "predjit/bundle.hpp"
#include "runtime/file_store.hpp"
#include "runtime/process.hpp"

namespace predjit::runtime::bundle {
namespace {

constexpr std::align_val_t kPlanAlignment{search::Blob::kAlignment};

struct FreePlanData {
  void operator()(char* bytes) const { operator delete(bytes, kPlanAlignment); }
};
using PlanBytes = std::unique_ptr<char, FreePlanData>;

class BundleStore final : public Store {
 public:
  explicit BundleStore(const std::string& path)
      : archive_(path),
        directory_(Directory::decode(archive_.read(archive_.header().directory))),
        sameBuild_(directory_.buildStamp == kBuildStamp),
        parts_(directory_.entries.size()) {
    description_ = directory_.library;
    description_.path = path;
    const std::string names = std::move(directory_.names);
    for (size_t start = 0, end = 0; (end = names.find('\0', start)) != std::string::npos; start = end + 1)
      fileNamed(names.substr(start, end - start));
    if (fileCount() != parts_.size()) refuseAsDamaged("its files and their names differ in number");
  }

  [[nodiscard]] const Directory& directory() const { return directory_; }

  [[nodiscard]] BundleInfo info() const {
    return {archive_.header().version,
            directory_.release,
            directory_.sourceDigest,
            directory_.device,
            fileCount(),
            directory_.solutions,
            archive_.header().fileSize,
            sameBuild_ && directory_.hasCode,
            whyNotReady(hostCpu())};
  }

  void admit(const frontend::Context& context) const override {
    const Device& own = directory_.device;
    const auto refuse = [&](const std::string& cause) {
      throw Error("wrong-device", "the bundle was compiled for " + cause,
                  "compile one for this device, or leave that flag out to have one for any",
                  {.file = description_.path});
    };
    if (!own.arch.empty() && frontend::archNumber(own.arch) != context.device.arch)
      refuse(cat(printable(own.arch), ", and this device has another architecture"));
    for (const frontend::DeviceField& field : frontend::deviceFields()) {
      const uint32_t wanted = own.*field.member, actual = context.device.*field.context;
      if (wanted != 0 && wanted != actual)
        refuse(cat("a device whose ", field.name, " is ", wanted, ", and this device's is ", actual));
    }
  }

  const Plan* readyPlan(uint32_t file, Query query, const frontend::Context& context, jit::Cpu cpu) override {
    if (!sameBuild_ || directory_.cpu > cpu || refusal_.get() != nullptr) return nullptr;
    for (const StoredPlan& stored : entryOf(file).plans) {
      if (stored.serves(query, context)) return planOf(stored);
    }
    return nullptr;
  }

  [[nodiscard]] std::string whyNotReady(jit::Cpu cpu) const override {
    if (!sameBuild_) return cat("the bundle's code is for another build of predjit (", directory_.release, ')');
    if (directory_.cpu > cpu) return "the bundle's code needs instructions that are not available";
    if (const std::string* refusal = refusal_.get()) return *refusal;
    return directory_.omission.empty() ? "" : "the bundle lacks code, as " + directory_.omission;
  }

  std::span<const int32_t> indicesOf(uint32_t file) override {
    return parts_[file].indices.getOr(
        [&] { return located([&] { return unpacked<int32_t>(archive_.read(entryOf(file).indices)); }); });
  }

  frontend::Profile profileOf(uint32_t file) override {
    const std::string& own = entryOf(file).profile;
    return own.empty() ? description_.profile : frontend::profileNamed(own);
  }

  std::string readRecord(uint32_t file, uint32_t position) override {
    const Entry& entry = entryOf(file);
    const auto lock = lockLoading();
    return located([&] {
      const size_t after = std::ranges::upper_bound(entry.blockStarts, position) - entry.blockStarts.begin();
      if (after == 0) refuseAsDamaged("a solution has no record");
      const Section& block = entry.recordBlocks[after - 1];
      if (!recent_ || recentOffset_ != block.offset) {
        recent_.emplace(description_.path, frontend::Syntax::Msgpack, archive_.read(block));
        recentOffset_ = block.offset;
      }
      frontend::Reader reader(*recent_);
      for (uint32_t skipped = entry.blockStarts[after - 1]; skipped < position; ++skipped) reader.skip();
      return std::string(reader.raw());
    });
  }

 private:
  struct Part {
    Once<Entry> entry;
    Once<std::vector<int32_t>> indices;
  };

  template <class Read>
  std::invoke_result_t<Read> located(Read read) const {
    try {
      return read();
    } catch (const Error& error) {
      throw error.at({.file = description_.path});
    }
  }

  const Entry& entryOf(uint32_t file) const {
    return parts_[file].entry.getOr(
        [&] { return located([&] { return Entry::decode(archive_.read(directory_.entries[file]), sameBuild_); }); });
  }

  ir::Module read(uint32_t file) override {
    const std::string name = cat(description_.path, '(', nameOf(file), ')');
    ir::Module module = ir::parseModule(archive_.read(entryOf(file).ir), name, frontend::sharedProblemSchema(),
                                        frontend::contextSchema());
    frontend::requireGemmFields(module, name);
    if (!std::ranges::equal(module.solutions, indicesOf(file), {}, &ir::SolutionDef::index))
      refuseAsDamaged("a file's IR and its list of solutions disagree");
    return module;
  }

  void discovered(uint32_t file) override {
    if (file >= parts_.size()) refuseAsDamaged("it names a file that it does not hold");
  }

  // Files and queries that have the same data or code share one copy, as they do in the bundle.
  const Plan* planOf(const StoredPlan& stored) {
    const auto lock = lockLoading();
    const Code* code = codeOf(stored);
    if (code == nullptr) return nullptr;
    PlanBytes& data = data_[stored.data.offset];
    if (data == nullptr) {
      PlanBytes bytes;
      archive_.readInto(stored.data, [&](size_t size) {
        bytes.reset(static_cast<char*>(operator new(size, kPlanAlignment)));
        return bytes.get();
      });
      data = std::move(bytes);
    }
    const Plan plan{reinterpret_cast<const PlanData*>(data.get()), code->functions().data()};
    return &plans_.try_emplace({stored.data.offset, code}, plan).first->second;
  }

  const Code* codeOf(const StoredPlan& stored) {
    const std::pair key{stored.image.offset, stored.entries.offset};
    if (const auto found = code_.find(key); found != code_.end()) return &found->second;
    const std::string image = archive_.read(stored.image);
    const std::vector<uint32_t> entries = unpacked<uint32_t>(archive_.read(stored.entries));
    try {
      return &code_.try_emplace(key, std::span(image), entries).first->second;
    } catch (const Error& error) {
      refusal_.getOr([&] { return error.message(); });
      return nullptr;
    }
  }

  ArchiveReader archive_;
  Directory directory_;
  bool sameBuild_;
  std::vector<Part> parts_;
  Once<std::string> refusal_;  // Of executable memory.

  // Guarded by the loading lock, and found by their sections' offsets.
  std::map<uint64_t, PlanBytes> data_;
  std::map<std::pair<uint64_t, uint64_t>, Code> code_;
  std::map<std::pair<uint64_t, const Code*>, Plan> plans_;
  std::optional<frontend::Document> recent_;
  uint64_t recentOffset_ = 0;
};

std::shared_ptr<BundleStore> open(const std::string& path) try {
  return std::make_shared<BundleStore>(path);
} catch (const Error& error) {
  throw error.at({.file = path});
}

}  // namespace

// The profile and the distance were spent on the IR, so another cannot be had from the bundle.
std::shared_ptr<Store> openBundle(const std::string& path, const LibraryOptions& options) {
  std::shared_ptr<BundleStore> store = open(path);
  const auto require = [&](std::string_view what, std::string_view asked, std::string_view own) {
    if (asked.empty() || asked == own) return;
    throw Error("wrong-options",
                cat("the ", what, " '", asked, "' is asked for, but the bundle was compiled with ",
                    own.empty() ? "the tables' own" : cat('\'', own, '\'')),
                "compile the library again with it", {.file = path});
  };
  if (!options.profile.empty())
    require("profile", nameOf(frontend::profileNamed(options.profile)), nameOf(store->description().profile));
  require("distance", distanceFor(options), store->directory().distance);
  return store;
}

const Directory* directoryOf(const Store& store) {
  const auto* bundle = dynamic_cast<const BundleStore*>(&store);
  return bundle != nullptr ? &bundle->directory() : nullptr;
}

}  // namespace predjit::runtime::bundle

predjit::BundleInfo predjit::inspectBundle(const std::string& path) { return runtime::bundle::open(path)->info(); }

void predjit::verifyBundle(const std::string& path) { runtime::bundle::ArchiveReader(path).verify(); }
