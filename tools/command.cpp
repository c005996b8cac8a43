#include "tools/command.hpp"

#include <CLI/CLI.hpp>

#include "ir/strings.hpp"
#include "predjit/error.hpp"

namespace predjit::tools {

uint64_t parseNumber(const std::string& what, const std::string& text, uint64_t least, uint64_t most) {
  const bool hex = text.starts_with("0x");
  uint64_t number = 0;
  const auto [end, status] =
      std::from_chars(text.data() + (hex ? 2 : 0), text.data() + text.size(), number, hex ? 16 : 10);
  if (status != std::errc() || end != text.data() + text.size() || number < least || number > most) {
    throw Error("bad-usage", cat(what, " needs a number from ", least, " to ", most, ", not '", text, "'"));
  }
  return number;
}

Command Command::subcommand(const std::string& name, const std::string& summary) const {
  return {*app_->add_subcommand(name, summary), *chosen_};
}

Command Command::group(const std::string& heading) const {
  Command grouped = *this;
  grouped.heading_ = heading;
  return grouped;
}

void Command::footer(const std::string& text) const { app_->footer(text); }

void Command::required(const std::string& name, std::string& value, const std::string& help) const {
  app_->add_option(name, value, help)->required()->group(heading_);
}
void Command::option(const std::string& name, std::string& value, const std::string& help) const {
  app_->add_option(name, value, help)->group(heading_);
}

void Command::option(const std::string& name, std::vector<std::string>& values, const std::string& help) const {
  CLI::Option* option = app_->add_option(name, values, help)->group(heading_);
  // Each use of a flag takes one value, so that it does not swallow the positional arguments.
  if (name.starts_with('-')) option->allow_extra_args(false);
}

void Command::option(const std::string& name, const std::string& kind,
                     const std::function<void(const std::string&)>& take, const std::string& help) const {
  app_->add_option_function<std::string>(name, take, help)->type_name(kind)->group(heading_);
}

void Command::number(const std::string& name, uint64_t& value, uint64_t least, uint64_t most,
                     const std::string& help) const {
  option(
      name, "N", [name, &value, least, most](const std::string& text) { value = parseNumber(name, text, least, most); },
      help);
}

void Command::choice(const std::string& name, std::string& value, const std::vector<std::string>& choices,
                     const std::string& help) const {
  app_->add_option(name, value, help)
      ->check(CLI::IsMember(choices))
      ->type_name("")
      ->capture_default_str()
      ->group(heading_);
}

void Command::flag(const std::string& name, bool& value, const std::string& help) const {
  app_->add_flag(name, value, help)->group(heading_);
}

void Command::flag(const std::string& name, const std::function<void()>& take, const std::string& help) const {
  app_->add_flag_callback(name, take, help)->group(heading_);
}

void Command::repeated(const std::string& name, const std::string& kind,
                       const std::function<void(const std::string&)>& take, const std::string& help) const {
  const auto takeAll = [take](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) take(text);
  };
  CLI::Option* option = app_->add_option_function<std::vector<std::string>>(name, takeAll, help);
  option->allow_extra_args(false)->type_name(kind)->group(heading_);
}

void Command::action(std::function<int()> run) const {
  app_->callback([chosen = chosen_, run = std::move(run)] { *chosen = run; });
}

int runCommandLine(int argc, char** argv, const std::function<void(const Command&)>& declare) {
  CLI::App app("predjit picks the GEMM kernel that rocBLAS or hipBLASLt would pick, with no GPU, and says why.",
               "predjit");
  app.set_version_flag("--version", "predjit " PREDJIT_VERSION);
  app.require_subcommand(0, 1);
  app.footer(
      "Exit status: 0 done, 1 findings or differences, 2 bad usage or input.\nEach subcommand has its own --help.");
  std::function<int()> chosen;
  declare({app, chosen});
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kDone : kBadInput;
  }
  if (chosen) return chosen();
  std::cerr << app.help();
  return kBadInput;
}

}  // namespace predjit::tools
