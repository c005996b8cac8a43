#include "analysis/check/inspection.hpp"

#include <set>

#include "ir/strings.hpp"
#include "runtime/context.hpp"

namespace predjit::analysis {
namespace {

constexpr Fault kUndecided{"undecided", Severity::Warning, "a question was neither proved nor refuted"};

}  // namespace

Inspection::Inspection(std::string master, std::shared_ptr<runtime::Store> store, std::vector<Error>& indexFaults,
                       const CheckOptions& options)
    : options_(options),
      master_(std::move(master)),
      progress_{"files"},
      indexFaults_(indexFaults),
      store_(std::move(store)),
      reasoner_(contextOn({}), {options.solverMilliseconds, options.solverSteps}, [this] { poll(); }) {}

frontend::Context Inspection::contextOn(const Device& device) const {
  return runtime::contextFor(store_->description(), standIn(device), options_.options);
}

std::string Inspection::nameOf(Solution solution) try { return store_->info(solution).name; } catch (const Error&) {
  return {};
}

Case Inspection::atFile(uint32_t file) const {
  std::string name = store_->nameOf(file);
  if (name.empty()) name = master_.substr(master_.find_last_of('/') + 1);
  return {.id = file == 0 ? "master" : name, .file = name};
}

Case Inspection::atNode(const Site& site) const {
  Case found = atFile(site.file);
  found.node = site.node;
  found.nodeType = nodeOf(site).label.empty() ? ir::nameOf(nodeOf(site).search) : nodeOf(site).label;
  found.id += cat(site.route, " / ", found.nodeType);
  return found;
}

Case Inspection::atSolution(uint32_t file, uint32_t position) {
  Case found = atFile(file);
  found.solution = files[file]->indices[position];
  found.name = nameOf({*found.solution, file});
  found.id += " / " + (found.name.empty() ? cat("solution ", *found.solution) : found.name);
  return found;
}

Case Inspection::atSolution(const Site& site, uint32_t position) {
  Case found = atSolution(site.file, position);
  found.node = site.node;
  found.nodeType = atNode(site).nodeType;
  return found;
}

void Inspection::report(const Fault& fault, Case found) {
  Group& group = groups_[{fault.severity, fault.code, fault.message}];
  if (group.finding.code.empty()) group.finding = {fault.code, fault.severity, fault.message, master_};
  std::vector<Case>& cases = group.finding.cases;
  const std::string place =
      cat(found.id, ' ', found.node.value_or(0), ' ', found.row.value_or(0), ' ', found.solution.value_or(0));
  const auto [position, isNew] = group.positions.try_emplace(place, cases.size());
  if (isNew) return cases.push_back(std::move(found));
  for (const std::string& device : found.devices) cases[position->second].addDevice(device);
}

void Inspection::reportUndecided(Case found, std::string_view question) {
  found.id += cat(" / ", question);
  found.detail = cat("whether ", question, ": ", reasoner_.obstacle());
  report(kUndecided, std::move(found));
}

std::vector<Finding> Inspection::takeFindings() {
  std::vector<Finding> findings;
  for (auto& [kind, group] : std::exchange(groups_, {})) findings.push_back(std::move(group.finding));
  return findings;
}

void Inspection::advance(const char* things, uint64_t done, uint64_t total) {
  progress_ = {things, done, total};
  poll();
}

void Inspection::poll() const {
  if (options_.progress) options_.progress(progress_);
}

Device standIn(Device device) {
  if (device.arch.empty()) device.arch = "gfx900";
  if (device.cu_count == 0) device.cu_count = 64;
  return device;
}

std::vector<ir::ExprId> labelsIn(const ir::Pool& pool, ir::ExprId condition) {
  std::vector<ir::ExprId> labels, pending{condition};
  std::set<ir::ExprId> seen;
  while (!pending.empty()) {
    const ir::ExprId id = pending.back();
    pending.pop_back();
    if (!seen.insert(id).second) continue;
    if (pool[id].op == ir::Op::Named) {
      labels.push_back(id);
    } else {
      pending.insert(pending.end(), pool[id].operands().begin(), pool[id].operands().end());
    }
  }
  return labels;
}

}  // namespace predjit::analysis
