#include "runtime/file_store.hpp"

#include <cstdlib>
#include <filesystem>

#include "frontend/tensile/library_reader.hpp"
#include "runtime/process.hpp"

namespace predjit::runtime {
namespace {

using frontend::Document;
using frontend::Profile;

class FileStore final : public Store {
 public:
  /// Reads the master under the rules of `profile`.
  FileStore(const Document& master, Profile profile, frontend::ReadOptions options)
      : lowering_(profile), options_(std::move(options)) {
    // Absolute, as children may be read after the process has changed its directory.
    std::filesystem::path name = std::filesystem::absolute(master.name());
    sources_.push_back({name, master.stamp()});
    if (name.extension() == ".zlib") name.replace_extension();
    folder_ = name.parent_path() / "";
    suffix_ = name.extension();
    description_ = {master.name(), profile};

    master_ = &master;
    const auto lock = lockLoading();
    load(fileNamed(name.stem()));
    master_ = nullptr;
    description_.architectures.assign(lowering_.architectures().begin(), lowering_.architectures().end());
  }

  /// Adds what the first child that has a solution shows.
  void probeChildren(frontend::Evidence& evidence) {
    for (uint32_t file = 1; file < fileCount(); ++file) {
      try {
        if (evidence.addFile(open(file))) return;
      } catch (const Error&) {
        continue;  // The queries that need this child will report it.
      }
    }
  }

  std::string readRecord(uint32_t file, uint32_t position) override {
    load(file);
    const auto lock = lockLoading();
    // A document that is costly to open is kept for the next record.
    if (!recent_ || recent_->name() != sources_[file].path) recent_ = open(file);
    frontend::Reader reader(*recent_, sources_[file].recordOffsets[position]);
    std::string record(reader.located([&] { return reader.raw(); }));
    if (recent_->streamed() != nullptr) recent_.reset();
    return record;
  }

 private:
  struct Source {
    std::string path;
    std::optional<frontend::FileStamp> stamp;  // When the library was opened.
    std::vector<uint32_t> recordOffsets{};
  };

  void discovered(uint32_t file) override {
    if (file == 0) return;
    const std::string plain = folder_ + nameOf(file) + suffix_, compressed = plain + ".zlib";
    const std::optional<frontend::FileStamp> stamp = frontend::stampOf(compressed);
    sources_.push_back(stamp ? Source{compressed, stamp} : Source{plain, frontend::stampOf(plain)});
  }

  [[nodiscard]] std::string pathOf(uint32_t file) const override {
    const auto lock = lockLoading();
    return file == 0 ? description_.path : sources_[file].path;
  }

  // Indices hold for one build only, so a file of another build must never join those already read.
  [[nodiscard]] Document open(uint32_t file) const {
    const Source& source = sources_[file];
    if (!source.stamp) {
      throw Error("missing-child", "the library names this child, but there is no such file",
                  "copy the whole folder; the _fallback files do not carry the architecture's name",
                  {.file = source.path});
    }
    Document document = Document::open(source.path);
    if (document.stamp() != *source.stamp) {
      throw Error("library-changed", "the file has changed since the library was opened", "open the library again",
                  {.file = source.path});
    }
    return document;
  }

  ir::Module read(uint32_t file) override {
    frontend::LibraryFile contents =
        file == 0 ? readLibraryFile(*master_, lowering_, options_) : readLibraryFile(open(file), lowering_, options_);
    sources_[file].recordOffsets = std::move(contents.recordOffsets);
    return std::move(contents.module);
  }

  frontend::Lowering lowering_;
  frontend::ReadOptions options_;
  std::string folder_, suffix_;
  std::vector<Source> sources_;  // Guarded by the loading lock.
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
  const auto openAs = [&](Profile profile) {
    if (faults != nullptr) faults->clear();
    return std::make_shared<FileStore>(document, profile, reading);
  };
  if (!options.profile.empty()) return openAs(frontend::profileNamed(options.profile));

  frontend::Evidence evidence;
  const bool hasRecords = evidence.addFile(document);
  std::shared_ptr<FileStore> store;
  try {
    store = openAs(evidence.verdict());
  } catch (const Error&) {
    // The start of the file may have shown too little.
    if (!evidence.addWholeFile(document)) throw;
    store = openAs(evidence.verdict());
  }
  if (!hasRecords && !evidence.settled()) store->probeChildren(evidence);
  return evidence.verdict() == store->description().profile ? store : openAs(evidence.verdict());
}

}  // namespace predjit::runtime
