#include "analysis/session.hpp"

#include <algorithm>

#include "frontend/gemm/device.hpp"
#include "frontend/gemm/problem_builder.hpp"
#include "frontend/tensile/locate.hpp"
#include "frontend/workload/devices.hpp"
#include "ir/counted.hpp"
#include "ir/strings.hpp"
#include "runtime/bundle/bundle_store.hpp"
#include "runtime/file_store.hpp"
#include "runtime/switches.hpp"

namespace predjit::analysis {
namespace {

using Take = std::function<void(const Value&)>;

// A model comes first, so that single fields win over it.
std::vector<std::pair<std::string, Take>> namedSettings(Settings& s) {
  std::vector<std::pair<std::string, Take>> all{
      {"device", [&](const Value& v) { s.takeModel(v.asString()); }},
      {"arch", [&](const Value& v) { s.takeArch(v.asString()); }},
      {"dialect", [&](const Value& v) { s.library.profile = v.asString(); }},
      {"profile", [&](const Value& v) { s.library.profile = v.asString(); }},
      {"distance", [&](const Value& v) { s.library.distance = v.asString(); }},
      {"overrides", [&](const Value& v) { s.options.overrides = v.asString(); }},
      {"engine", [&](const Value& v) { s.options.engine = static_cast<Engine>(engineNames().valueOf(v.asString())); }},
      {"isa", [&](const Value& v) { s.options.isa = static_cast<Isa>(isaNames().valueOf(v.asString())); }},
  };
  for (const frontend::DeviceField& field : frontend::deviceFields()) {
    all.emplace_back(field.name, [&s, &field](const Value& v) { s.deviceFields.emplace_back(field.name, v); });
  }
  for (const runtime::Switch& each : runtime::switches()) {
    std::string name = each.flag + 2;
    std::ranges::replace(name, '-', '_');
    all.emplace_back(name, [&s, &each, name](const Value& v) {
      s.options.*each.option = static_cast<int32_t>(frontend::encodeField({name, Storage::I32}, v));
    });
  }
  return all;
}

frontend::Profile profileOf(const Library& library) { return library.store()->description().profile; }

}  // namespace

EnumType engineNames() { return EnumType::dense("engine", {"tiered", "jit", "interpreter"}); }
EnumType isaNames() { return EnumType::dense("instruction set", {"host", "baseline", "avx2", "avx512"}); }

void Settings::takeArch(const std::string& name) { deviceFields.emplace_back("arch", library.arch = name); }

void Settings::takeModel(const std::string& name) {
  const Device model = workload::deviceNamed(name);
  takeArch(model.arch);
  for (const frontend::DeviceField& field : frontend::deviceFields()) {
    // Some models set these two, and one that takes their place must not inherit them.
    const bool settled = field.member == &Device::is_apu || field.member == &Device::clock_khz;
    if (settled || model.*field.member != 0) deviceFields.emplace_back(field.name, model.*field.member);
  }
}

void Settings::take(const Value::Map& named, std::vector<std::string_view> others) {
  const auto all = namedSettings(*this);
  for (const auto& [name, value] : named) {
    if (std::ranges::count(all, name, &decltype(all)::value_type::first) != 0) continue;
    for (const auto& each : all) others.emplace_back(each.first);
    throw Error("unknown-field", cat("no option is named '", name, "'"), didYouMean(name, others));
  }
  for (const auto& [name, take] : all) {
    for (const auto& [given, value] : named) {
      if (given == name && !value.isNull()) take(value);
    }
  }
}

Device Settings::device(const Device& named) const { return frontend::deviceFrom(deviceFields, named); }

Device impliedDevice(const Library& library) {
  Device device{.arch = library.architectures().size() == 1 ? library.architectures()[0] : ""};
  if (const runtime::bundle::Directory* bundle = runtime::bundle::directoryOf(*library.store()))
    workload::overlay(device, bundle->device);
  return device;
}

void requireProblems(const workload::Workload& workload, uint64_t badLines) {
  const workload::Tally& tally = workload.tally();
  if (tally.entries != 0 || tally.otherLines + badLines == 0) return;
  throw Error(
      "no-problems", cat("found no GEMM in its ", counted(tally.otherLines + badLines, "line")),
      "log the calls with ROCBLAS_LAYER=2 or HIPBLASLT_LOG_MASK=32, or give a table whose header names M, N and K",
      {.file = workload.name()});
}

const Library& Session::library(const std::string& arch) {
  const Library*& known = byArch_[settings_.library.arch.empty() ? arch : ""];
  if (known != nullptr) return *known;
  const std::string master = frontend::findMaster(path_, settings_.library.arch.empty() ? arch : settings_.library.arch,
                                                  settings_.library.profile);
  auto found = byMaster_.find(master);
  const auto open = settings_.verifiesBundles ? runtime::openVerified : runtime::openStore;
  if (found == byMaster_.end()) found = byMaster_.emplace(master, open(master, settings_.library, nullptr)).first;
  return *(known = &found->second);
}

const Selector& Session::selector(const Device& device) {
  const auto found = selectors_.find(device);
  if (found != selectors_.end()) return found->second;
  return selectors_.try_emplace(device, library(device.arch), device, settings_.options).first->second;
}

const Selector& Session::selectorFor(const workload::Entry& entry) {
  const Device& device = entry.device;
  if (!device.arch.empty() && device.cu_count != 0) return selector(device);
  const std::string lacks =
      device.arch.empty() ? "the device" : cat("the CU count of its ", frontend::baseArch(device.arch));
  throw Error("missing-device", cat("the problem lacks ", lacks),
              "give --device NAME, such as mi300x; or --arch and --cu-count");
}

workload::ReadOptions Session::reading(workload::ReadOptions read) {
  read.device = settings_.device();
  try {
    read.profile = profileOf(library());
    read.defaultDevice = impliedDevice(library());
    read.defaultArch = read.defaultDevice.arch;
  } catch (const Error& error) {
    if (error.code() != "which-library" || !read.device.arch.empty()) throw;
    // The workload may name the architecture.
    read.profileFor = [this](const std::string& arch) { return profileOf(library(arch)); };
  }
  return read;
}

}  // namespace predjit::analysis
