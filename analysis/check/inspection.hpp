// What the parts of a check share while they look at one library.
#pragma once

#include "analysis/check/check.hpp"
#include "analysis/check/reasoner.hpp"
#include "runtime/store.hpp"

namespace predjit::analysis {

/// A kind of finding.
struct Fault {
  const char* code;
  Severity severity;
  const char* message;
};

/// A node, as one path from the master's root reaches it.
struct Site {
  static constexpr uint32_t kNoParent = UINT32_MAX;

  uint32_t file = 0, node = 0;
  uint32_t parent = kNoParent;  ///< An earlier site, whose row `parentRow` leads here.
  uint32_t parentRow = 0;
  Tests path{};     ///< The conditions on the way.
  Point witness{};  ///< It passes them, unless that was undecided.
  /// The rows that lead here from the root of the file, in words.
  std::string route{};
  bool shadowed = false;  ///< A row above it has been reported as unreachable.
  bool opaque = false;    ///< One of its rows leads where the check cannot follow.
};

struct CheckedDevice {
  Device device;  ///< With a CU count of 0 it stands for every device of its architecture.
  std::string name;
  frontend::DeviceContext context;
  Tests pins;  ///< That the device is this one.
  /// False for a device that the user did not ask about. It then only shows that a solution has some use.
  bool reported = true;
};

class Inspection {
 public:
  /// `indexFaults` is the list that the store was opened with.
  Inspection(std::string master, std::shared_ptr<runtime::Store> store, std::vector<Error>& indexFaults,
             const CheckOptions& options);

  [[nodiscard]] const CheckOptions& options() const { return options_; }
  [[nodiscard]] const std::shared_ptr<runtime::Store>& store() const { return store_; }
  [[nodiscard]] Reasoner& reasoner() { return reasoner_; }
  /// The indices that dangle or repeat in the files that have been read since the last call.
  std::vector<Error> takeIndexFaults() { return std::exchange(indexFaults_, {}); }

  /// For each file, its IR; or null if it cannot be read, or must not be entered. readFiles fills it.
  std::vector<const runtime::Loaded*> files;
  [[nodiscard]] const ir::Module& moduleOf(const Site& site) const { return files[site.file]->module; }
  [[nodiscard]] const ir::Node& nodeOf(const Site& site) const { return moduleOf(site).nodes[site.node]; }
  /// A condition of the site's file.
  Tests import(const Site& site, ir::ExprId condition) { return reasoner_.import(*moduleOf(site).pool, condition); }
  /// For `standIn(device)`.
  [[nodiscard]] frontend::Context contextOn(const Device& device) const;
  /// The record's `name`, or nothing.
  std::string nameOf(Solution solution);

  [[nodiscard]] Case atFile(uint32_t file) const;
  [[nodiscard]] Case atNode(const Site& site) const;
  Case atSolution(uint32_t file, uint32_t position);
  Case atSolution(const Site& site, uint32_t position);

  /// A case that comes again, by another path or on another device, is merged with the first.
  void report(const Fault& fault, Case found);
  /// `question` completes "whether ...".
  void reportUndecided(Case found, std::string_view question);
  /// The gravest first.
  [[nodiscard]] std::vector<Finding> takeFindings();

  /// Tells the caller, who may throw.
  void advance(const char* things, uint64_t done, uint64_t total);

 private:
  struct Group {
    Finding finding;
    std::map<std::string, size_t> positions;
  };

  void poll() const;

  const CheckOptions& options_;
  std::string master_;
  CheckProgress progress_;
  std::vector<Error>& indexFaults_;
  std::shared_ptr<runtime::Store> store_;
  Reasoner reasoner_;
  std::map<std::tuple<Severity, std::string_view, std::string_view>, Group> groups_;
};

/// `device` with an arbitrary architecture and CU count, where it leaves them open.
Device standIn(Device device);

/// The outermost labelled nodes of a condition, each once.
std::vector<ir::ExprId> labelsIn(const ir::Pool& pool, ir::ExprId condition);

// The parts of a check, in the order in which they run. Each is a file.

/// Reads every file, and reports those that are missing and the faults of indices.
void readFiles(Inspection& inspection);
/// Every site that some problem reaches on some device, parents first. Reports the faults of rows.
std::vector<Site> walkRoutes(Inspection& inspection);
std::vector<CheckedDevice> chooseDevices(Inspection& inspection, const std::vector<Site>& sites);
/// Reports the faults of solutions and tables. Returns a problem for each combination of types that some solution
/// takes.
std::vector<Problem> checkSolutions(Inspection& inspection, const std::vector<Site>& sites,
                                    const std::vector<CheckedDevice>& devices);
void checkKeys(Inspection& inspection, const std::vector<Site>& sites);
/// The rows of the override file, if there is one. It is in analysis/overrides/.
void checkOverrides(Inspection& inspection, const std::vector<CheckedDevice>& devices);
std::vector<Coverage> checkCoverage(Inspection& inspection, const std::vector<Problem>& types,
                                    const std::vector<CheckedDevice>& devices);

}  // namespace predjit::analysis
