// The flags that every subcommand shares, and the libraries and selectors that they lead to.
#pragma once

#include <map>

#include "predjit/selector.hpp"
#include "tools/command.hpp"

namespace predjit::tools {

struct Settings {
  /// The device fields that the user gave, as a map that frontend::deviceFrom takes.
  Value::Map deviceFields;
  LibraryOptions library;
  Options options;
  /// Whether a bundle is checked whole before use. A dispatcher checks only the parts that it reads.
  bool verifiesBundles = true;

  /// --arch, --cu-count and the device's other fields, and the options that change answers.
  void declare(const Command& command);
  /// --engine and what goes with it.
  void declareEngine(const Command& command);
  void declareIsa(const Command& command);
  /// What --arch and --device do.
  void takeArch(const std::string& name);
  void takeModel(const std::string& name);

  /// `named` with the user's flags on top.
  [[nodiscard]] Device device(const Device& named = {}) const;
};

/// Opens a library, or in a folder of several the one for each architecture, and keeps a selector for each device.
class Session {
 public:
  Session(std::string path, const Settings& settings) : path_(std::move(path)), settings_(settings) {}

  /// `arch` is used only if no flag gives one.
  const Library& library(const std::string& arch = {});
  const Selector& selector(const Device& device);

  /// Tells the user if --engine jit could not be honoured, or a row of the override file.
  void noteFallback() const;

 private:
  std::string path_;
  const Settings& settings_;
  std::map<std::string, Library> byMaster_;
  std::map<std::string, const Library*> byArch_;
  std::map<Device, Selector> selectors_;
};

}  // namespace predjit::tools
