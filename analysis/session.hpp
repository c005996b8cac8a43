// What a user says about the device and the rules, and the libraries and selectors that this leads to.
#pragma once

#include <map>

#include "frontend/workload/workload.hpp"
#include "predjit/selector.hpp"

namespace predjit::analysis {

/// The words for the values of Engine and of Isa.
EnumType engineNames();
EnumType isaNames();

struct Settings {
  /// The device fields that the user gave, as a map that frontend::deviceFrom takes.
  Value::Map deviceFields{};
  LibraryOptions library{};
  Options options{};
  /// Whether a bundle is checked whole before use. A dispatcher checks only the parts that it reads.
  bool verifiesBundles = true;

  /// What --arch and --device do.
  void takeArch(const std::string& name);
  void takeModel(const std::string& name);
  /// Takes settings by the names of their flags, with underscores: `cu_count`. A null leaves one as it is.
  /// Throws an Error that suggests the nearest name, which may be one of `others`.
  void take(const Value::Map& named, std::vector<std::string_view> others = {});

  /// `named` with the user's flags on top.
  [[nodiscard]] Device device(const Device& named = {}) const;
};

/// As much of a device as a library settles: its only architecture, or what a bundle was compiled for.
Device impliedDevice(const Library& library);

/// Throws if a workload that has been read to its end had lines, and no problem among them.
void requireProblems(const workload::Workload& workload, uint64_t badLines = 0);

/// Opens a library, or in a folder of several the one for each architecture, and keeps a selector for each device.
class Session {
 public:
  /// `settings` must outlive it.
  Session(std::string path, const Settings& settings) : path_(std::move(path)), settings_(settings) {}

  /// `arch` is used only if no flag gives one.
  const Library& library(const std::string& arch = {});
  const Selector& selector(const Device& device);
  /// The same for a workload's entry, whose device may be incomplete.
  const Selector& selectorFor(const workload::Entry& entry);

  /// `read`, set to fill problems for this library and device. The result refers to the session.
  workload::ReadOptions reading(workload::ReadOptions read);

  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const std::map<Device, Selector>& selectors() const { return selectors_; }

 private:
  std::string path_;
  const Settings& settings_;
  std::map<std::string, Library> byMaster_;
  std::map<std::string, const Library*> byArch_;
  std::map<Device, Selector> selectors_;
};

}  // namespace predjit::analysis
