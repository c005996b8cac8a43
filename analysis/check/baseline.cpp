#include "analysis/check/baseline.hpp"

#include <algorithm>

#include "frontend/format/document.hpp"
#include "ir/strings.hpp"
#include "predjit/error.hpp"
#include "predjit/schema.hpp"

namespace predjit::analysis {
namespace {

constexpr const char* kVersionKey = "predjit_baseline";
constexpr uint64_t kVersion = 1;

}  // namespace

std::string Baseline::textOf(const CheckReport& report) {
  std::set<std::string> lines;
  for (const Finding& finding : report.findings) {
    for (const Case& each : finding.cases) {
      Value::Map line{{"library_id", finding.libraryId},
                      {"code", finding.code},
                      {"severity", nameOf(finding.severity)},
                      {"id", each.id}};
      if (!each.devices.empty()) line.emplace_back("devices", Value::List(each.devices.begin(), each.devices.end()));
      lines.insert(Value(std::move(line)).json());
    }
  }
  std::string text = Value(Value::Map{{kVersionKey, kVersion}}).json() + '\n';
  for (const std::string& line : lines) text += line + '\n';
  return text;
}

void Baseline::add(const Value& finding, const Value& each) {
  static const EnumType kSeverities = EnumType::dense("severity", {"error", "warning", "note"});
  Accepted& accepted =
      accepted_[{finding.at("library_id").asString(), finding.at("code").asString(), each.at("id").asString()}];
  const auto severity = static_cast<Severity>(kSeverities.valueOf(finding.at("severity").asString()));
  accepted.severity = std::min(accepted.severity, severity);
  if (const Value* devices = each.find("devices"); devices != nullptr && !devices->asList().empty()) {
    for (const Value& device : devices->asList()) accepted.devices.insert(device.asString());
  } else {
    accepted.everywhere = true;
  }
}

Baseline Baseline::read(const std::string& path) {
  Baseline baseline;
  frontend::forEachJsonLine(path, frontend::File(path).readAll(), [&](const Value& line) {
    if (const Value* version = line.find(kVersionKey)) {
      if (*version == Value(kVersion)) return;
      throw Error("bad-baseline", cat("this baseline is of version ", version->text(), ", not ", kVersion),
                  "use a later predjit, or write it again with --write-baseline");
    }
    if (line.find("library_id") == nullptr) {
      throw Error("bad-baseline", "this line is no finding of predjit check", "--write-baseline writes a baseline");
    }
    const Value* cases = line.find("cases");
    if (cases == nullptr) return baseline.add(line, line);
    for (const Value& each : cases->asList()) baseline.add(line, each);
  });
  return baseline;
}

Baseline::Outcome Baseline::apply(CheckReport& report) const {
  Outcome outcome;
  std::set<const Accepted*> met;
  for (Finding& finding : report.findings) {
    outcome.accepted += std::erase_if(finding.cases, [&](const Case& each) {
      const auto found = accepted_.find({finding.libraryId, finding.code, each.id});
      if (found == accepted_.end()) return false;
      const Accepted& known = **met.insert(&found->second).first;
      const auto listed = [&](const std::string& device) { return known.devices.contains(device); };
      // No devices stands for all of them.
      return known.severity <= finding.severity &&
             (known.everywhere || (!each.devices.empty() && std::ranges::all_of(each.devices, listed)));
    });
  }
  std::erase_if(report.findings, [](const Finding& finding) { return finding.cases.empty(); });
  outcome.gone = accepted_.size() - met.size();
  return outcome;
}

}  // namespace predjit::analysis
