#include "tools/session.hpp"

#include <algorithm>
#include <set>

#include "frontend/gemm/device.hpp"
#include "frontend/tensile/library_reader.hpp"
#include "frontend/workload/devices.hpp"
#include "ir/strings.hpp"
#include "runtime/overrides.hpp"
#include "runtime/switches.hpp"
#include "tools/output.hpp"

namespace predjit::tools {
namespace {

// An option whose words stand for the values of an enum, in order.
template <class Enum>
void declareEnum(const Command& command, const std::string& name, Enum& value, const EnumType& words,
                 const std::string& help) {
  std::vector<std::string> names(words.values.size());
  std::ranges::transform(words.values, names.begin(), &Enumerator::name);
  command.choice(
      name, [&value, words](const std::string& word) { value = static_cast<Enum>(words.valueOf(word)); }, names, help);
}

void noteOverrides(const std::map<Device, Selector>& selectors) {
  std::set<uint64_t> unusable;
  const runtime::OverrideFile* file = nullptr;
  for (const auto& [device, selector] : selectors) {
    if (selector.overrides() == nullptr) continue;
    file = &selector.overrides()->file();
    for (uint32_t row = 0; row < file->rows.size(); ++row) {
      const runtime::Overrides::Target* target = selector.overrides()->knownTarget(row);
      if (target != nullptr && target->state != runtime::Overrides::Target::State::Usable)
        unusable.insert(file->rows[row].line);
    }
  }
  if (file != nullptr) notePassedOver(*file, std::move(unusable));
}

}  // namespace

Takes takesDevice() { return Takes::word("NAME", workload::deviceNames); }

Takes takesArch() {
  return Takes::word("NAME", [] {
    std::set<std::string> archs;
    for (const Device& device : workload::knownDevices()) archs.insert(device.arch);
    return archs;
  });
}

Takes takesProfile() {
  return Takes::word("NAME", [] {
    Takes::Words names;
    for (int each = 0; each <= static_cast<int>(frontend::Profile::Lite102); ++each)
      names.emplace_back(nameOf(static_cast<frontend::Profile>(each)));
    return names;
  });
}

void Settings::declare(const Command& command) {
  const Command device = command.group("Device");
  // It is declared first, so that the flags for single fields win over it.
  device.option(
      "--device", takesDevice(), [this](const std::string& name) { takeModel(name); },
      "A GPU such as mi300x or rx7900xtx, for its architecture and CU count");
  device.option(
      "--arch", takesArch(), [this](const std::string& name) { takeArch(name); }, "The architecture, such as gfx942");
  for (const frontend::DeviceField& field : frontend::deviceFields()) {
    std::string flag = cat("--", field.name);
    std::ranges::replace(flag, '_', '-');
    const auto take = [this, flag, &field](const std::string& text) {
      deviceFields.emplace_back(field.name, parseNumber(flag, text, 0, UINT32_MAX));
    };
    device.option(flag, {"N"}, take, std::string(field.help));
  }

  const Command rules = command.group("Rules");
  rules.option("--profile,--dialect", takesProfile(), library.profile,
               "Whose rules to follow, such as tensile or tensilelite; by default the input tells");
  rules.option("--distance", Takes::word("NAME", [] { return frontend::distanceNames(); }), library.distance,
               "Replace every table's distance [TENSILE_METRIC]");
  rules.option(
      "--overrides", Takes::path(), [this](const std::string& path) { options.overrides = path; },
      "Apply a tuning override file; '' is none [HIPBLASLT_TUNING_OVERRIDE_FILE; for rocBLAS, "
      "ROCBLAS_TENSILE_GEMM_OVERRIDE_PATH]");
  for (const runtime::Switch& each : runtime::switches()) {
    const auto take = [this, &each](const std::string& text) {
      options.*each.option = text == "-1" ? -1 : static_cast<int32_t>(parseNumber(each.flag, text, 0, INT32_MAX));
    };
    rules.option(each.flag, {"N"}, take, cat(each.help, " [", runtime::variablesOf(each), "]"));
  }
}

void Settings::declareEngine(const Command& command) {
  declareEnum(command, "--engine", options.engine, analysis::engineNames(), "What answers; all give the same results");
  declareIsa(command);
}

void Settings::declareIsa(const Command& command) {
  declareEnum(command, "--isa", options.isa, analysis::isaNames(), "The instructions that native code may use");
}

// Upstream drops such rows without a word, and users go on believing that they are tuned.
void notePassedOver(const runtime::OverrideFile& file, std::set<uint64_t> unusable) {
  for (const Error& error : file.skipped) {
    if (error.place().line == 0)
      return note(printable(cat("note: no override applies, for ", file.path, ": ", error.message())));
    unusable.insert(error.place().line);
  }
  if (unusable.empty()) return;
  const bool firstSkipped = !file.skipped.empty() && file.skipped[0].place().line == *unusable.begin();
  note(printable(cat("note: passed over ", counted(unusable.size(), "row"), " of ", file.path, " (first at line ",
                     *unusable.begin(), firstSkipped ? ": " + file.skipped[0].message() : "",
                     "); `predjit check --overrides` says why")));
}

void noteFallback(const Session& session) {
  noteOverrides(session.selectors());
  for (const auto& [device, selector] : session.selectors()) {
    if (const Status status = selector.status(); status.interpretedParts != 0)
      return noteFallback(session.settings().options, status);
  }
}

}  // namespace predjit::tools
