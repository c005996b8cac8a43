#include "runtime/file_store.hpp"

#include <sys/stat.h>

#include <chrono>
#include <cstdlib>
#include <filesystem>

#include "frontend/tensile/library_reader.hpp"
#include "frontend/tensile/locate.hpp"
#include "frontend/tensile/mapping.hpp"
#include "runtime/process.hpp"

namespace predjit::runtime {
namespace {

using frontend::Document;
using frontend::Evidence;
using frontend::Profile;

constexpr std::string_view kCompressed = ".zlib";

// A first record that leaves all the later releases open is rare, and the others may tell more.
bool addStart(Evidence& evidence, const Document& document) {
  const bool hasRecords = evidence.addFile(document);
  if (hasRecords && evidence.verdict() == Profile::Since71) evidence.addWholeFile(document);
  return hasRecords;
}

// By the time of its last change of status, which no copy carries over.
bool touchedSince(const std::string& path, std::chrono::system_clock::time_point time) {
  struct stat status{};
  return ::stat(path.c_str(), &status) == 0 &&
         std::chrono::seconds(status.st_ctim.tv_sec) + std::chrono::nanoseconds(status.st_ctim.tv_nsec) >
             time.time_since_epoch();
}

[[noreturn]] void refuseAsChanged(const std::string& path) {
  throw Error("library-changed", "the file has changed since the library was opened", "open the library again",
              {.file = path});
}

class FileStore final : public Store {
 public:
  /// Reads the master under the rules of `profile` or, if there is none, of what it and `evidence` show.
  FileStore(const Document& master, std::optional<Profile> profile, const Evidence& evidence,
            frontend::ReadOptions options)
      : fixed_(profile), evidence_(evidence), options_(std::move(options)) {
    // Absolute, as children may be read after the process has changed its directory.
    std::filesystem::path name = std::filesystem::absolute(master.name());
    sources_.push_back({.path = name, .stamp = master.stamp(), .chosen = true});
    if (name.extension() == kCompressed) name.replace_extension();
    folder_ = name.parent_path() / "";
    suffix_ = name.extension();
    arch_ = name.stem().string().substr(name.stem().string().rfind('_') + 1);
    description_.path = master.name();

    master_ = &master;
    const auto lock = lockLoading();
    load(fileNamed(name.stem()));
    master_ = nullptr;
    description_.profile = sources_[0].profile;
    const std::set<std::string>& named = loweringFor(description_.profile).architectures();
    description_.architectures.assign(named.begin(), named.end());
  }

  /// What the master shows, with the first child that has a solution.
  Evidence probeChildren() {
    for (uint32_t file = 1; file < fileCount() && !evidence_.settled(); ++file) {
      try {
        if (addStart(evidence_, open(file))) break;
        load(file);  // Its own children may have one.
      } catch (const Error&) {
        continue;  // The queries that need this child will report it.
      }
    }
    return evidence_;
  }

  Solution find(int32_t index) override {
    const std::string* child =
        mapping_.getOr([&] { return frontend::Mapping(folder_, arch_, suffix_); }).childOf(index);
    for (uint32_t file = 1; child != nullptr && file < fileCount(); ++file) {
      if (nameOf(file) == *child && std::ranges::binary_search(indicesOf(file), index)) return {index, file};
    }
    return Store::find(index);
  }

  Profile profileOf(uint32_t file) override {
    load(file);
    const auto lock = lockLoading();
    return sources_[file].profile;
  }

  std::string readRecord(uint32_t file, uint32_t position) override {
    load(file);
    const auto lock = lockLoading();
    // A document that is costly to open is kept for the next record.
    if (!recent_ || recent_->name() != sources_[file].path) recent_ = open(file);
    const auto readFrom = [&](const Document& document) {
      frontend::Reader reader(document, sources_[file].recordOffsets[position]);
      return std::string(reader.located([&] { return reader.raw(); }));
    };
    if (recent_->streamed() == nullptr) return readFrom(*recent_);
    return whileUnchanged(file, [&] { return readFrom(*std::exchange(recent_, std::nullopt)); });
  }

 private:
  struct Source {
    std::string path;
    std::optional<frontend::FileStamp> stamp;  // When the library was opened.
    std::vector<uint32_t> recordOffsets{};
    Profile profile{};
    bool chosen = false;  // Whether it is settled which of a plain and a compressed file counts.
    bool late = false;    // Whether a child names it, so that its stamp is from when that child was read.
  };

  void discovered(uint32_t file) override {
    if (file == 0) return;
    const std::string plain = folder_ + nameOf(file) + suffix_;
    if (addSource(plain)) return;
    // An install for several architectures gives each its own copy of the fallback files.
    if (nameOf(file).ends_with("_fallback") && addSource(cat(folder_, nameOf(file), '_', arch_, suffix_))) return;
    sources_.push_back({plain, std::nullopt});
  }

  bool addSource(const std::string& plain) {
    // The child is most likely stored as the master is. `open` looks for a compressed twin of a plain one.
    std::array paths{plain, cat(plain, kCompressed)};
    if (sources_[0].path.ends_with(kCompressed)) std::swap(paths[0], paths[1]);
    for (const std::string& path : paths) {
      if (const std::optional<frontend::FileStamp> stamp = frontend::stampOf(path))
        return sources_.push_back({.path = path, .stamp = stamp, .late = master_ == nullptr}), true;
    }
    return false;
  }

  [[nodiscard]] std::string pathOf(uint32_t file) const override {
    const auto lock = lockLoading();
    return sources_[file].path;
  }

  Place placeInFile(uint32_t file, uint32_t position, const Place& within) override {
    const auto lock = lockLoading();
    return open(file).placeOf(sources_[file].recordOffsets[position] + within.byte.value_or(0));
  }

  // Indices hold for one build only, so a file of another build must never join those already read.
  [[nodiscard]] Document open(uint32_t file) {
    Source& source = sources_[file];
    if (const auto broken = brokenRecords_.find(nameOf(file)); broken != brokenRecords_.end())
      throw Error(broken->second);
    if (!source.stamp) {
      throw Error("missing-child", "the library names this child, but there is no such file",
                  "copy the whole folder; the _fallback files do not carry the architecture's name",
                  {.file = source.path});
    }
    const std::string twin = cat(source.path, kCompressed);
    Document document = Document::open(!source.chosen && frontend::stampOf(twin) ? twin : source.path);
    const bool tookOther = document.name() != source.path;
    if ((tookOther ? frontend::stampOf(source.path) : document.stamp()) != source.stamp) refuseAsChanged(source.path);
    if (!source.chosen && (tookOther || source.late) && touchedSince(document.name(), openedAt_))
      refuseAsChanged(document.name());
    source.path = document.name();
    source.stamp = document.stamp();
    source.chosen = true;
    return document;
  }

  // A file may be overwritten as it is read, and what `work` makes of two builds' bytes must not count.
  template <class Work>
  std::invoke_result_t<Work> whileUnchanged(uint32_t file, Work work) {
    const auto check = [&] {
      const Source& source = sources_[file];
      const bool isPipe = source.stamp->size == 0;
      if (!isPipe && frontend::stampOf(source.path) != source.stamp) refuseAsChanged(source.path);
    };
    try {
      auto result = work();
      check();
      return result;
    } catch (const Error&) {
      check();
      throw;
    }
  }

  // A child starts from the library's evidence and never adds to it, so no answer depends on which was read first.
  ir::Module read(uint32_t file) override {
    if (file == 0) return whileUnchanged(0, [&] { return readUnder(evidence_, *master_, 0); });
    const Document document = open(file);
    return whileUnchanged(file, [&] {
      Evidence evidence = evidence_;
      if (!fixed_ && description_.profile >= Profile::Lite70) evidence.addFirstKeys(document);
      return readUnder(evidence, document, file);
    });
  }

  // If reading fails, the evidence so far may have shown too little, so it tries again with that of the whole file.
  ir::Module readUnder(Evidence& evidence, const Document& document, uint32_t file) {
    options_.ownName = nameOf(file);
    const size_t earlierFaults = options_.faults != nullptr ? options_.faults->size() : 0;
    const auto showsMore = [&] {
      return !fixed_ && (file == 0 || isLite(description_.profile)) && evidence.addWholeFile(document);
    };
    for (;;) {
      try {
        sources_[file].profile = fixed_.value_or(evidence.verdict());
        frontend::LibraryFile contents = readLibraryFile(document, loweringFor(sources_[file].profile), options_);
        if (contents.brokenRecords.empty() || !showsMore()) {
          sources_[file].recordOffsets = std::move(contents.recordOffsets);
          brokenRecords_.merge(contents.brokenRecords);
          return std::move(contents.module);
        }
      } catch (const Error& error) {
        // No rules lift a limit, and the search for evidence would decode what was too large.
        if (error.code() == "limit" || !showsMore()) throw;
      }
      while (options_.faults != nullptr && options_.faults->size() > earlierFaults) options_.faults->pop_back();
    }
  }

  frontend::Lowering& loweringFor(Profile profile) {
    const auto pool = lowerings_.empty() ? nullptr : lowerings_.begin()->second.pool();
    return lowerings_.try_emplace(profile, profile, !fixed_, pool).first->second;
  }

  std::optional<Profile> fixed_;
  Evidence evidence_;
  frontend::ReadOptions options_;
  std::string folder_, arch_, suffix_;
  std::chrono::system_clock::time_point openedAt_ = std::chrono::system_clock::now();
  Once<frontend::Mapping> mapping_;
  // The loading lock guards the rest.
  std::map<Profile, frontend::Lowering> lowerings_;
  std::map<std::string, Error> brokenRecords_;
  std::vector<Source> sources_;
  const Document* master_ = nullptr;
  std::optional<Document> recent_;
};

}  // namespace

std::string distanceFor(const LibraryOptions& options) {
  const char* metric = std::getenv("TENSILE_METRIC");
  return options.distance.empty() && metric != nullptr ? metric : options.distance;
}

// The rules are settled here, from a fixed part of the library, so that they never depend on which query came first.
std::shared_ptr<Store> openFiles(const std::string& master, const LibraryOptions& options, std::vector<Error>* faults) {
  const Document document = Document::open(master);
  const frontend::ReadOptions reading{distanceFor(options), faults};
  const auto openAs = [&](std::optional<Profile> profile, const Evidence& evidence) {
    if (faults != nullptr) faults->clear();
    return std::make_shared<FileStore>(document, profile, evidence, reading);
  };
  if (!options.profile.empty()) return openAs(frontend::profileNamed(options.profile), Evidence());

  Evidence evidence(frontend::installVersion(master));
  const bool hasRecords = addStart(evidence, document);
  const std::shared_ptr<FileStore> store = openAs({}, evidence);
  if (hasRecords) return store;
  evidence = store->probeChildren();
  // The faults of a child that the probe has read would pass for the master's.
  const bool serves = evidence.verdict() == store->description().profile && (faults == nullptr || faults->empty());
  return serves ? store : openAs({}, evidence);
}

}  // namespace predjit::runtime
