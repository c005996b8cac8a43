// How a subcommand declares its arguments. It stands in front of CLI11, which takes ten seconds to compile for each
// file that includes it.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace predjit::tools {

// Exit statuses.
inline constexpr int kDone = 0, kFindings = 1, kBadInput = 2;

/// The variables that it is given must outlive the run: keep them in a shared_ptr that the action holds.
class Command {
 public:
  Command(CLI::App& app, std::function<int()>& chosen) : app_(&app), chosen_(&chosen) {}

  [[nodiscard]] Command subcommand(const std::string& name, const std::string& summary) const;
  /// Options declared on the result are listed under `heading` in the help.
  [[nodiscard]] Command group(const std::string& heading) const;
  /// Text that ends the help, such as examples.
  void footer(const std::string& text) const;

  /// A name without dashes is a positional argument.
  void required(const std::string& name, std::string& value, const std::string& help) const;
  void option(const std::string& name, std::string& value, const std::string& help) const;
  void option(const std::string& name, std::vector<std::string>& values, const std::string& help) const;
  /// `take` is called with the text, if the option is given. It may throw an Error.
  void option(const std::string& name, const std::string& kind, const std::function<void(const std::string&)>& take,
              const std::string& help) const;
  /// Decimal, or hexadecimal after 0x. `value` keeps its default if the option is not given.
  void number(const std::string& name, uint64_t& value, uint64_t least, uint64_t most, const std::string& help) const;
  /// `value` keeps its default, which the help shows, if the option is not given.
  void choice(const std::string& name, std::string& value, const std::vector<std::string>& choices,
              const std::string& help) const;
  void flag(const std::string& name, bool& value, const std::string& help) const;
  void flag(const std::string& name, const std::function<void()>& take, const std::string& help) const;
  /// An option that may be given many times. `take` is called for each.
  void repeated(const std::string& name, const std::string& kind, const std::function<void(const std::string&)>& take,
                const std::string& help) const;

  /// What to do if this is the subcommand that the user names. It returns the exit status, or throws an Error.
  void action(std::function<int()> run) const;

 private:
  CLI::App* app_;
  std::function<int()>* chosen_;
  std::string heading_ = "Options";
};

/// Parses the arguments for the subcommands that `declare` adds, and runs the one that is named.
int runCommandLine(int argc, char** argv, const std::function<void(const Command&)>& declare);

/// Throws an Error that names `what` unless `text` is a number in the range.
uint64_t parseNumber(const std::string& what, const std::string& text, uint64_t least, uint64_t most);

}  // namespace predjit::tools
