#include "analysis/check/check.hpp"

#include <algorithm>
#include <filesystem>

#include "analysis/check/inspection.hpp"
#include "frontend/tensile/locate.hpp"
#include "frontend/workload/entry.hpp"
#include "ir/strings.hpp"
#include "runtime/file_store.hpp"

namespace predjit::analysis {
namespace {

namespace fs = std::filesystem;

// The same for a library in any folder and of any format.
std::string stemOf(const std::string& master) {
  const std::string name = fs::path(master).filename();
  return name.substr(0, name.find('.', 1));
}

void checkLibrary(Inspection& inspection, const std::string& master, bool alone, CheckReport& report) {
  const frontend::Profile profile = inspection.store()->description().profile;
  CheckedLibrary checked{master, std::string(nameOf(profile))};
  readFiles(inspection);
  const std::vector<Site> sites = walkRoutes(inspection);
  const std::vector<CheckedDevice> devices = chooseDevices(inspection, sites);
  const std::vector<Problem> types = checkSolutions(inspection, sites, devices);
  checkKeys(inspection, sites);
  if (alone) checkOverrides(inspection, devices);
  if (inspection.options().coverage) checked.coverage = checkCoverage(inspection, types, devices);

  for (const runtime::Loaded* file : inspection.files) {
    if (file == nullptr) continue;
    ++checked.files;
    checked.solutions += file->indices.size();
  }
  for (const CheckedDevice& device : devices) {
    if (device.reported) checked.devices.push_back(device.name);
  }
  checked.solverQuestions = inspection.reasoner().solverQuestions();
  report.libraries.push_back(std::move(checked));
  for (Finding& finding : inspection.takeFindings()) {
    const workload::Blas blas = isLite(profile) ? workload::Blas::Hipblaslt : workload::Blas::Rocblas;
    finding.libraryId = cat(nameOf(blas), '/', stemOf(master));
    report.findings.push_back(std::move(finding));
  }
}

std::vector<std::string> mastersAt(const std::string& path, const std::string& arch) {
  std::vector<std::string> masters = frontend::mastersIn(path);
  if (!arch.empty()) std::erase_if(masters, [&](const std::string& each) { return !frontend::isNamedFor(each, arch); });
  // It takes a lone master whatever its name, and otherwise says what is wrong.
  if (masters.empty()) masters.push_back(frontend::findMaster(path, arch));
  return masters;
}

}  // namespace

CheckReport check(const std::string& path, const CheckOptions& options) {
  const std::vector<std::string> masters =
      mastersAt(path, options.library.arch.empty() ? options.device.arch : options.library.arch);
  if (masters.size() > 1 && !options.options.overrides.value_or("").empty()) {
    throw Error("which-library", "an override file is for one library, but there are several here",
                "give --arch, or that library's master", {.file = path});
  }
  CheckReport report;
  for (const std::string& master : masters) {
    std::vector<Error> indexFaults;
    std::shared_ptr<runtime::Store> store;
    try {
      store = runtime::openVerified(master, options.library, &indexFaults);
    } catch (const Error& error) {
      if (masters.size() == 1) throw;
      const Case found{.id = "master", .file = stemOf(master), .detail = cat(error.code(), ": ", error.message())};
      report.libraries.push_back({master});
      report.findings.push_back(
          {"unreadable-master", Severity::Error, "a master cannot be read", master, stemOf(master), {found}});
      continue;
    }
    Inspection inspection(master, store, indexFaults, options);
    checkLibrary(inspection, master, masters.size() == 1, report);
  }
  return report;
}

}  // namespace predjit::analysis
