// Parses the arguments with CLI11, which takes ten seconds to compile for each file that includes it.
#include <CLI/CLI.hpp>

#include "predjit/error.hpp"
#include "tools/output.hpp"
#include "tools/syntax.hpp"
#include "tools/words.hpp"

namespace predjit::tools {
namespace {

constexpr size_t kNotesWidth = 100, kTermWidth = 18;

CLI::Option* addToParser(CLI::App& app, const Option& option) {
  const std::string names = joined(option.names, ",");
  if (option.takes.name.empty()) return app.add_flag_callback(names, [&] { option.take(""); }, option.help);
  if (!option.repeats) return app.add_option_function<std::string>(names, option.take, option.help);
  const auto takeAll = [&](const std::vector<std::string>& texts) { std::ranges::for_each(texts, option.take); };
  // Each use of a flag takes one value, so that it does not swallow the positional arguments.
  return app.add_option_function<std::vector<std::string>>(names, takeAll, option.help)
      ->allow_extra_args(option.positional());
}

std::string footerOf(const Subcommand& command) {
  std::vector<std::string> lines;
  if (!command.notes.empty()) lines = wrapped(split(command.notes, ' '), " ", kNotesWidth);
  for (const auto& [name, meaning] : command.terms)
    lines.push_back(cat("  ", name, std::string(kTermWidth - std::min(name.size(), kTermWidth - 1), ' '), meaning));
  if (!command.examples.empty()) lines.emplace_back(lines.empty() ? "Examples:" : "\nExamples:");
  for (const std::string& example : command.examples) lines.push_back("  " + example);
  return joined(lines, "\n");
}

void addToParser(CLI::App& app, const Subcommand& command) {
  app.footer(footerOf(command));
  for (const Option& option : command.options) {
    CLI::Option* added = addToParser(app, option)->type_name(option.takes.name)->required(option.required);
    if (!option.heading.empty()) added->group(option.heading);
  }
}

// What may have been meant by the first word that the parser could not place.
std::string guessFor(const Syntax& syntax, const Subcommand* named, const std::vector<std::string>& unplaced) {
  if (unplaced.empty()) return "";
  std::vector<std::string_view> names;
  if (named == nullptr) {
    for (const Subcommand& command : syntax) names.emplace_back(command.name);
  } else {
    for (const Option& option : named->options) {
      if (!option.positional()) names.insert(names.end(), option.names.begin(), option.names.end());
    }
  }
  return didYouMean(split(unplaced[0], '=')[0], names);
}

}  // namespace

int runCommandLine(const Syntax& syntax, int argc, char** argv) {
  CLI::App app(cat("predjit: ", kPurpose), "predjit");
  app.set_version_flag("--version", "predjit " PREDJIT_VERSION);
  app.require_subcommand(0, 1);
  const Subcommand* named = nullptr;
  for (const Subcommand& command : syntax) {
    CLI::App* added = app.add_subcommand(command.name, command.summary);
    // Adding every subcommand's options would take longer than opening a library.
    added->preparse_callback([&, added](size_t /*arguments*/) { addToParser(*added, *(named = &command)); });
  }
  app.footer(
      "Exit status: 0 done, 1 findings or differences, 2 bad usage or input.\nEach subcommand has its own --help.");
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    print(text.str());
    return kDone;
  } catch (const CLI::ParseError& error) {
    std::string help = guessFor(syntax, named, app.remaining(true));
    if (help.empty()) help = cat("see `predjit ", named != nullptr ? named->name + ' ' : "", "--help`");
    throw Error("bad-usage", error.what(), help);
  }
  if (named != nullptr) return named->run();
  note(app.help());
  return kBadInput;
}

}  // namespace predjit::tools
