#include "predjit/library.hpp"

#include "frontend/format/reader.hpp"
#include "frontend/tensile/locate.hpp"
#include "frontend/tensile/loose_ir.hpp"
#include "predjit/bundle.hpp"
#include "runtime/bundle/bundle_store.hpp"
#include "runtime/file_store.hpp"

namespace predjit {

Library Library::open(const std::string& path, const LibraryOptions& options) {
  const std::string master = frontend::findMaster(path, options.arch);
  if (isBundle(master)) return Library(runtime::bundle::openBundle(master, options));
  if (!master.ends_with(".pir")) return Library(runtime::openFiles(master, options));
  frontend::LooseIr text = frontend::readLooseIr(master, options.profile).value();
  frontend::requireGemmFields(text.module, master);
  return Library(runtime::storeOf(std::move(text.module), {master, text.profile}));
}

const std::string& Library::path() const { return store_->description().path; }
std::string_view Library::profile() const { return nameOf(store_->description().profile); }
bool Library::isTensileLite() const { return isLite(store_->description().profile); }
const std::vector<std::string>& Library::architectures() const { return store_->description().architectures; }

void Library::loadAll() const {
  for (uint32_t file = 0; file < store_->fileCount(); ++file) store_->indicesOf(file);
}

Solution Library::find(int32_t index) const { return store_->find(index); }
const SolutionInfo& Library::info(Solution solution) const { return store_->info(solution); }

Value Library::record(Solution solution) const {
  return frontend::decode(store_->readRecord(solution.file, store_->positionOf(solution)));
}

}  // namespace predjit
