#include "analysis/check/finding.hpp"

#include <algorithm>

namespace predjit::analysis {
namespace {

void addFields(Value::Map& map, const Case& each) {
  const auto text = [&](const char* key, const std::string& value) {
    if (!value.empty()) map.emplace_back(key, value);
  };
  text("file", each.file);
  if (each.node) map.emplace_back("node", *each.node);
  text("node_type", each.nodeType);
  if (each.row) map.emplace_back("row", *each.row);
  if (each.line) map.emplace_back("line", *each.line);
  if (each.solution) map.emplace_back("solution", *each.solution);
  text("name", each.name);
  text("detail", each.detail);
  if (!each.devices.empty()) map.emplace_back("devices", Value::List(each.devices.begin(), each.devices.end()));
  text("witness", each.witness);
  if (!each.arch.empty()) map.emplace_back("hardware", Value::Map{{"arch", each.arch}, {"cu_count", each.cuCount}});
}

}  // namespace

std::string_view nameOf(Severity severity) {
  return severity == Severity::Error ? "error" : severity == Severity::Warning ? "warning" : "note";
}

void Case::addDevice(const std::string& device) {
  if (std::ranges::count(devices, device) == 0) devices.push_back(device);
}

bool CheckReport::hasErrors() const { return std::ranges::count(findings, Severity::Error, &Finding::severity) != 0; }

Value toValue(const Finding& finding) {
  Value::Map map{{"code", finding.code},       {"severity", nameOf(finding.severity)}, {"message", finding.message},
                 {"library", finding.library}, {"library_id", finding.libraryId},      {"count", finding.cases.size()}};
  if (!finding.cases.empty()) addFields(map, finding.cases.front());
  Value::List cases;
  for (const Case& each : finding.cases) {
    Value::Map fields{{"id", each.id}};
    addFields(fields, each);
    cases.emplace_back(std::move(fields));
  }
  map.emplace_back("cases", std::move(cases));
  return map;
}

}  // namespace predjit::analysis
