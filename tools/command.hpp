// How a subcommand declares its arguments.
#pragma once

#include <cstdint>

#include "tools/syntax.hpp"

namespace predjit::tools {

/// Adds to a Syntax. The variables that it is given must outlive the run: keep them in a shared_ptr that the action
/// holds. A variable keeps its value if its option is not given. `name` may be several, as in "-o,--output"; without
/// dashes it is a positional argument.
class Command {
 public:
  using Take = std::function<void(const std::string&)>;

  /// The root, which has only subcommands.
  explicit Command(Syntax& syntax) : syntax_(&syntax) {}
  [[nodiscard]] const Syntax& syntax() const { return *syntax_; }

  [[nodiscard]] Command subcommand(const std::string& name, const std::string& summary) const;
  /// Options declared on the result are listed under `heading`, which must have the same ones in each subcommand.
  [[nodiscard]] Command group(const std::string& heading) const;
  /// What the help says after the options.
  void notes(const std::string& text, std::vector<Term> terms = {}) const;
  /// The words after the subcommand's name.
  void example(const std::string& arguments) const;

  /// A path that must be given.
  void required(const std::string& name, std::string& path, const std::string& help) const;
  void option(const std::string& name, Takes takes, std::string& value, const std::string& help) const;
  void option(const std::string& name, Takes takes, Take take, const std::string& help) const;
  /// An option that may be given many times, or all the positional arguments that are left.
  void repeated(const std::string& name, Takes takes, std::vector<std::string>& values, const std::string& help) const;
  void repeated(const std::string& name, Takes takes, Take take, const std::string& help) const;
  /// Decimal, or hexadecimal after 0x.
  void number(const std::string& name, uint64_t& value, uint64_t least, uint64_t most, const std::string& help) const;
  /// Any other word is refused. The help shows the default, unless it is empty. A positional one must be given.
  void choice(const std::string& name, std::string& value, const std::vector<std::string>& choices,
              const std::string& help) const;
  void choice(const std::string& name, Take take, const std::vector<std::string>& choices,
              const std::string& help) const;
  void flag(const std::string& name, bool& value, const std::string& help) const;
  void flag(const std::string& name, std::function<void()> take, const std::string& help) const;

  void action(std::function<int()> run) const { own_->run = std::move(run); }

 private:
  [[nodiscard]] Option& last() const { return own_->options.back(); }

  Syntax* syntax_;
  Subcommand* own_ = nullptr;
  std::string heading_;
};

/// Throws an Error that names `what` unless `text` is a number in the range.
uint64_t parseNumber(const std::string& what, const std::string& text, uint64_t least, uint64_t most);

}  // namespace predjit::tools
