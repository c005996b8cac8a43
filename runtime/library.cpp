#include "predjit/library.hpp"

#include "frontend/format/reader.hpp"
#include "frontend/tensile/locate.hpp"
#include "frontend/tensile/loose_ir.hpp"
#include "predjit/bundle.hpp"
#include "runtime/bundle/bundle_store.hpp"
#include "runtime/file_store.hpp"

namespace predjit {

std::shared_ptr<runtime::Store> runtime::openStore(const std::string& master, const LibraryOptions& options,
                                                   std::vector<Error>* faults) {
  if (isBundle(master)) return bundle::openBundle(master, options);
  if (!master.ends_with(".pir")) return openFiles(master, options, faults);
  frontend::LooseIr text = frontend::readLooseIr(master, options.profile).value();
  frontend::requireGemmFields(text.module, master);
  return storeOf(std::move(text.module), {master, text.profile});
}

std::shared_ptr<runtime::Store> runtime::openVerified(const std::string& master, const LibraryOptions& options,
                                                      std::vector<Error>* faults) {
  if (isBundle(master)) verifyBundle(master);
  return openStore(master, options, faults);
}

Library Library::open(const std::string& path, const LibraryOptions& options) {
  return Library(runtime::openStore(frontend::findMaster(path, options.arch, options.profile), options));
}

const std::string& Library::path() const { return store_->description().path; }
std::string_view Library::profile() const { return nameOf(store_->description().profile); }
bool Library::isTensileLite() const { return isLite(store_->description().profile); }
const std::vector<std::string>& Library::architectures() const { return store_->description().architectures; }

void Library::loadAll() const {
  for (uint32_t file = 0; file < store_->fileCount(); ++file) store_->indicesOf(file);
  store_->checkPlaceholders();
}

Solution Library::find(int32_t index) const { return store_->find(index); }
const SolutionInfo& Library::info(Solution solution) const { return store_->info(solution); }

Value Library::record(Solution solution) const {
  Value record;
  store_->inRecord(solution, [&](frontend::Reader& reader) { record = reader.value(); });
  return record;
}

}  // namespace predjit
