// A corpus case: one line of JSON with `hardware`, and `problem` or `problems`. Its fields are taken as they stand.
#include <simdjson.h>

#include <cmath>

#include "frontend/gemm/device.hpp"
#include "frontend/gemm/problem_builder.hpp"
#include "frontend/workload/formats.hpp"
#include "ir/strings.hpp"

namespace predjit::workload {
namespace {

using frontend::ProblemBuilder;
using simdjson::dom::element;
using simdjson::dom::element_type;

template <class T>
T as(element value, std::string_view name, std::string_view wanted) {
  T result;
  if (value.get(result) != simdjson::SUCCESS) throw Error("bad-value", cat(name, ": expected ", wanted));
  return result;
}

// Data frames write a size as 64.0.
Value numberOf(double number) {
  const bool whole = !std::signbit(number) && number < 0x1p53 && number == std::floor(number);
  return whole ? Value(static_cast<uint64_t>(number)) : Value(number);
}

Value scalarOf(element value, std::string_view name) {
  switch (value.type()) {
    case element_type::INT64: return value.get_int64().value_unsafe();
    case element_type::UINT64: return value.get_uint64().value_unsafe();
    case element_type::DOUBLE: return numberOf(value.get_double().value_unsafe());
    case element_type::BOOL: return value.get_bool().value_unsafe();
    default: return as<std::string_view>(value, name, "a number, a name, true or false");
  }
}

// Sizes, switches and names, which are most fields, need no Value.
uint64_t bitsOf(const Field& field, element value) {
  uint64_t number = 0;
  bool truth = false;
  std::string_view name;
  if (field.storage == Storage::U64 && value.get(number) == simdjson::SUCCESS) return number;
  if (field.storage == Storage::Bool && value.get(truth) == simdjson::SUCCESS) return truth ? 1 : 0;
  if (value.get(name) == simdjson::SUCCESS) {
    if (const Enumerator* named = field.enumType.named(name)) return named->value;
  }
  return frontend::encodeField(field, scalarOf(value, field.name));
}

}  // namespace

class CaseReader::Parser {
 public:
  void read(Reading& reading, std::string_view line) {
    element root;
    if (const simdjson::error_code error = json_.parse(line.data(), line.size()).get(root)) {
      throw Error("bad-syntax", cat("not valid JSON: ", simdjson::error_message(error)),
                  "a case must be whole, and on one line");
    }
    Entry& entry = reading.entry;
    for (const auto [name, value] : as<simdjson::dom::object>(root, "the case", "a map")) {
      if (name == "hardware") {
        readHardware(entry.named, value);
        entry.ownHardware = true;
      } else if (name == "problem") {
        entry.problems.assign(1, problemOf(value));
        entry.grouped = false;
      } else if (name == "problems") {
        entry.problems.clear();
        for (const element member : as<simdjson::dom::array>(value, name, "a list")) {
          entry.problems.push_back(problemOf(member));
        }
        entry.grouped = true;
      } else if (name == "calls") {
        entry.calls = as<uint64_t>(value, name, "a whole number");
      }
    }
    if (entry.problems.empty()) throw Error("missing-field", "the case has no problem");
  }

 private:
  static void readHardware(Device& device, element fields) {
    for (const auto [name, value] : as<simdjson::dom::object>(fields, "hardware", "a map")) {
      if (name == "arch") {
        device.arch = as<std::string_view>(value, name, "a name");
        continue;
      }
      const std::span known = frontend::deviceFields();
      const auto field = std::ranges::find(known, name, &frontend::DeviceField::name);
      uint64_t number = 0;
      if (field != known.end() && value.get(number) == simdjson::SUCCESS && number <= UINT32_MAX) {
        device.*field->member = number;
      } else {
        frontend::setDeviceField(device, name, scalarOf(value, name));
      }
    }
  }

  Problem problemOf(element fields) {
    ProblemBuilder builder;
    uint32_t after = sizeof(Problem);
    for (const auto [name, value] : as<simdjson::dom::object>(fields, "problem", "a map")) {
      const Field*& field = successors_[after];
      if (field == nullptr || field->name != name) field = &ProblemBuilder::field(name);
      builder.setBits(*field, bitsOf(*field, value));
      after = field->offset;
    }
    return builder.finish();
  }

  simdjson::dom::parser json_;
  // By offset, the field that last followed each. A file keeps one order, so this spares most look-ups.
  std::array<const Field*, sizeof(Problem) + 1> successors_{};
};

CaseReader::CaseReader() : parser_(std::make_unique<Parser>()) {}
CaseReader::~CaseReader() = default;

Verdict CaseReader::read(Reading& reading, std::string_view line) {
  if (!line.starts_with('{')) return Verdict::Unknown;
  const auto has = [&](std::string_view key) { return line.find(key) != std::string_view::npos; };
  if (!has("\"hardware\"") && !has("\"problem\"") && !has("\"problems\"")) return Verdict::Unknown;
  reading.entry.format = Format::Case;
  parser_->read(reading, line);
  return Verdict::Filled;
}

}  // namespace predjit::workload
