// predjit completion: the script with which a shell completes subcommands, options and their values.
#include <map>

#include "tools/output.hpp"
#include "tools/subcommands.hpp"
#include "tools/words.hpp"

namespace predjit::tools {
namespace {

// `text` with a backslash before each of `special`.
std::string backslashed(std::string_view text, std::string_view special) {
  std::string out;
  for (const char c : text) out += cat(special.find(c) != std::string_view::npos ? "\\" : "", c);
  return out;
}

// The parser adds it to every subcommand.
std::vector<Option> withHelp(const Subcommand& command) {
  std::vector<Option> options = command.options;
  options.push_back({{"-h", "--help"}, {}, {}, "Print the help", ""});
  return options;
}

// Readline completes paths itself, and so quotes them and knows ~.
std::string bashOffer(const Takes& takes) {
  return takes.isPath ? "compopt -o default" : cat("words='", joined(takes.words(), " "), '\'');
}

std::string bashScript(const Syntax& syntax) {
  std::map<std::string, std::vector<std::string>> casesByOffer;
  std::string others;
  for (const Subcommand& command : syntax) {
    std::vector<std::string> flags;
    Takes positional;
    for (const Option& option : withHelp(command)) {
      if (option.positional()) {
        positional = option.takes;
        continue;
      }
      for (const std::string& name : option.names) {
        flags.push_back(name);
        if (!option.takes.name.empty()) casesByOffer[bashOffer(option.takes)].push_back(cat(command.name, ',', name));
      }
    }
    others += cat("    ", command.name, ",*)\n      if [[ $current == -* ]]; then words='", joined(flags, " "),
                  "'\n      else ", bashOffer(positional), "; fi ;;\n");
  }
  std::string values;
  for (const auto& [offer, cases] : casesByOffer)
    values += cat("    ", joined(cases, "|"), ")\n      ", offer, " ;;\n");
  return cat(R"sh(# bash completion for predjit
_predjit() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD-1]} words=
  # bash splits --format=csv into three words.
  if [[ $current == = ]]; then current=
  elif [[ $previous == = ]]; then previous=${COMP_WORDS[COMP_CWORD-2]}; fi

  if ((COMP_CWORD == 1)); then words=')sh",
             joined(syntax, " ", &Subcommand::name), R"sh( --help --version'
  elif [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *" -- "* ]]; then compopt -o default
  else case ${COMP_WORDS[1]},$previous in
)sh",
             values, others, R"sh(  esac; fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -F _predjit predjit
)sh");
}

std::string zshQuoted(std::string_view text) { return cat('\'', joined(split(text, '\''), "'\\''"), '\''); }

// In the language of _arguments.
std::vector<std::string> zshSpecs(const Option& option) {
  const Takes& takes = option.takes;
  const std::string repeats = option.repeats ? "*" : "";
  const std::string offer = takes.isPath            ? "_files"
                            : takes.words().empty() ? " "
                                                    : cat('(', joined(takes.words(), " "), ')');
  if (option.positional()) return {cat(repeats, ':', option.names[0], ':', offer)};
  const std::string excludes = option.repeats ? "" : cat('(', joined(option.names, " "), ')');
  const std::string help = cat('[', backslashed(option.help, "[]:\\"), ']');
  std::vector<std::string> specs;
  specs.reserve(option.names.size());
  for (const std::string& name : option.names) {
    specs.push_back(excludes + repeats + name);
    specs.back() +=
        takes.name.empty() ? help : cat(name.starts_with("--") ? '=' : '+', help, ':', takes.name, ':', offer);
  }
  return specs;
}

std::string zshScript(const Syntax& syntax) {
  std::string summaries, cases;
  for (const Subcommand& command : syntax) {
    summaries += cat("    ", zshQuoted(cat(command.name, ':', command.summary)), '\n');
    cases += cat("    ", command.name, ") _arguments -S");
    for (const Option& option : withHelp(command)) {
      for (const std::string& spec : zshSpecs(option)) cases += " \\\n      " + zshQuoted(spec);
    }
    cases += " ;;\n";
  }
  return cat(R"sh(#compdef predjit
_predjit() {
  local -a subcommands=(
)sh",
             summaries, R"sh(  )
  if ((CURRENT == 2)); then
    if [[ $PREFIX == -* ]]; then compadd -- --help --version; else _describe subcommand subcommands; fi
    return
  fi
  shift words
  ((CURRENT--))
  case $words[1] in
)sh",
             cases, R"sh(  esac
}
# The file is either loaded from fpath, as the function's body, or sourced.
if [[ $funcstack[1] == _predjit ]]; then _predjit "$@"; else compdef _predjit predjit; fi
)sh");
}

std::string fishQuoted(std::string_view text) { return cat('\'', backslashed(text, "'\\"), '\''); }

std::string fishScript(const Syntax& syntax) {
  std::string script = R"sh(# fish completion for predjit
function __predjit_in
    set -l words (commandline -opc)
    test "$words[2]" = "$argv[1]"
end
complete -c predjit -f
complete -c predjit -n __predjit_in -l help
complete -c predjit -n __predjit_in -l version
)sh";
  for (const Subcommand& command : syntax) {
    script += cat("complete -c predjit -n __predjit_in -a ", command.name, " -d ", fishQuoted(command.summary), '\n');
    for (const Option& option : withHelp(command)) {
      script += cat("complete -c predjit -n '__predjit_in ", command.name, '\'');
      if (!option.positional()) {
        for (const std::string& name : option.names)
          script += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
        script += cat(" -d ", fishQuoted(option.help), option.takes.name.empty() ? "" : " -r");
      }
      if (!option.takes.name.empty()) script += option.takes.isPath ? " -F" : " -f";
      if (!option.takes.words().empty()) script += " -a " + fishQuoted(joined(option.takes.words(), " "));
      script += '\n';
    }
  }
  return script;
}

}  // namespace

void addCompletion(const Command& root) {
  const auto shell = std::make_shared<std::string>();
  const Command command = root.subcommand("completion", "Print the script with which a shell completes this command");
  command.choice("shell", *shell, {"bash", "zsh", "fish"}, "The shell");
  command.notes("An install has these scripts where the shells look for them.");
  command.example("bash > ~/.local/share/bash-completion/completions/predjit");
  command.action([shell, &syntax = root.syntax()] {
    print(*shell == "bash" ? bashScript(syntax) : *shell == "zsh" ? zshScript(syntax) : fishScript(syntax));
    return kDone;
  });
}

}  // namespace predjit::tools
