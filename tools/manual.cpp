// predjit manual: the man page, in roff.
#include <cctype>

#include "runtime/switches.hpp"
#include "tools/output.hpp"
#include "tools/subcommands.hpp"
#include "tools/words.hpp"

namespace predjit::tools {
namespace {

// Text that roff prints as it stands, so that a command can be copied from the page.
std::string roff(std::string_view text) {
  std::string out = text.starts_with('.') ? "\\&" : "";
  for (const char c : text) {
    switch (c) {
      case '\\': out += "\\e"; break;
      case '-': out += "\\-"; break;
      case '\'': out += "\\(aq"; break;
      case '`': out += "\\(ga"; break;
      case '~': out += "\\(ti"; break;
      case '^': out += "\\(ha"; break;
      default: out += c;
    }
  }
  return out;
}

std::string bold(std::string_view text) { return cat("\\fB", roff(text), "\\fR"); }
std::string italic(std::string_view text) { return cat("\\fI", roff(text), "\\fR"); }
std::string paragraph(std::string_view text) { return cat(".PP\n", roff(text), '\n'); }
std::string item(const std::string& tag, std::string_view text) { return cat(".TP\n", tag, '\n', roff(text), '\n'); }

std::string items(const std::vector<Term>& terms) {
  return joined(terms, "", [](const Term& term) { return item(bold(term.name), term.meaning); });
}

std::string tagOf(const Option& option, size_t spellings) {
  if (!option.positional()) {
    return cat(joined(std::span(option.names).first(spellings), ", ", bold),
               option.takes.name.empty() ? "" : ' ' + italic(option.takes.name));
  }
  if (!option.takes.isPath) return bold(option.takes.name);
  std::string name = option.names[0];
  for (char& c : name) c = static_cast<char>(std::toupper(c));
  return italic(name);
}

std::string usageOf(const Subcommand& command) {
  std::string usage = bold("predjit " + command.name);
  bool hasOthers = false;
  for (const Option& option : command.options) {
    if (option.required) {
      usage += ' ' + tagOf(option, 1);
    } else if (option.positional()) {
      usage += cat(" [", tagOf(option, 1), option.repeats ? "...]" : "]");
    } else {
      hasOthers = true;
    }
  }
  return cat(usage, hasOthers ? " [" + italic("OPTION") + "...]" : "", '\n');
}

std::string optionsUnder(const Subcommand& command, const std::string& heading) {
  std::string text;
  for (const Option& option : command.options) {
    if (option.heading == heading) text += item(tagOf(option, option.names.size()), option.help + '.');
  }
  return text;
}

// Each group of options once, with the subcommands that have it.
std::string groupsOf(const Syntax& syntax) {
  std::vector<std::string> seen;
  std::string text;
  for (const Subcommand& command : syntax) {
    for (const Option& option : command.options) {
      if (option.heading.empty() || std::ranges::count(seen, option.heading) != 0) continue;
      seen.push_back(option.heading);
      std::vector<std::string> users;
      for (const Subcommand& other : syntax) {
        if (std::ranges::count(other.options, option.heading, &Option::heading) != 0) users.push_back(other.name);
      }
      text += cat(".SS ", roff(option.heading), "\nFor ", joined(users, ", ", bold), ".\n",
                  optionsUnder(command, option.heading));
    }
  }
  return text;
}

std::vector<Term> environment() {
  std::vector<Term> variables{
      {"HIPBLASLT_TENSILE_LIBPATH, ROCBLAS_TENSILE_LIBPATH",
       "The folders that the library names hipblaslt and rocblas stand for."},
      {"ROCM_PATH", "Where those libraries are looked for otherwise. The default is /opt/rocm."},
      {"HIPBLASLT_TUNING_OVERRIDE_FILE, ROCBLAS_TENSILE_GEMM_OVERRIDE_PATH", "The default of --overrides."},
      {"HIPBLASLT_TUNING_MODE, HIPBLASLT_TUNING_CACHE_PATH",
       "For ROCm 10.2 and later, the mode cache or tune makes that path the default of --overrides."},
      {"PREDJIT_JIT_MODULE, PREDJIT_SMT_MODULE",
       "The paths of libpredjit_jit.so and libpredjit_smt.so, which are otherwise found in the install."},
      {"PREDJIT_SYMBOLS", "If 1, compiled functions get names that perf and gdb show."},
      {"TENSILE_METRIC", "The default of --distance."}};
  for (const runtime::Switch& each : runtime::switches())
    variables.push_back({runtime::variablesOf(each), cat("The default of ", each.flag, '.')});
  return variables;
}

std::string manPage(const Syntax& syntax) {
  std::string page = cat(".TH PREDJIT 1 \"\" \"predjit " PREDJIT_VERSION "\" \"User Commands\"\n.nh\n.ad l\n",
                         ".SH NAME\npredjit \\- ", kPurpose, "\n.SH SYNOPSIS\n", joined(syntax, ".br\n", usageOf));
  page += ".SH DESCRIPTION\n" +
          paragraph(
              "Before each matrix multiply, rocBLAS and hipBLASLt pick a GPU kernel, which they call a solution, by "
              "interpreting a tree of predicates in their library files. predjit compiles that tree to native code, "
              "and gives "
              "the same answer.");
  page += paragraph(
      "A library is a master file, its folder, a ROCm root or a bundle; hipblaslt and rocblas name the installed ones. "
      "A workload is a log made with HIPBLASLT_LOG_MASK=32 or ROCBLAS_LAYER=2, a tuning file, or a table of shapes.");
  page += paragraph(
      "Results go to standard output, and everything else to standard error. Each subcommand takes --help, and "
      "predjit --version prints the release.");
  page += ".SH COMMANDS\n";
  for (const Subcommand& command : syntax) {
    page += cat(".SS ", command.name, '\n', roff(command.summary), ".\n", optionsUnder(command, ""),
                command.notes.empty() ? "" : paragraph(command.notes), items(command.terms));
  }
  page += ".SH OPTIONS\n" + groupsOf(syntax);
  page += ".SH EXIT STATUS\n" +
          items({{cat(kDone), "Done. That a problem has no solution is an answer, and no error."},
                 {cat(kFindings),
                  "check found an error, diff a difference, remap a row that no longer works, or compile --check a "
                  "stale bundle."},
                 {cat(kBadInput), "Bad usage or input, or output that cannot be written."}});
  page += paragraph("If the reader of its output goes away, the command ends with no message, as by SIGPIPE.");
  page += cat(".SH ENVIRONMENT\n", items(environment()), ".SH EXAMPLES\n");
  for (const Subcommand& command : syntax) {
    if (command.examples.empty()) continue;
    page += cat(paragraph(command.summary + ':'), ".IP\n.EX\n", joined(command.examples, "\n", roff), "\n.EE\n");
  }
  return cat(page, ".SH SEE ALSO\n",
             paragraph("The whole manual is in share/doc/predjit of the install. Start with command.md."));
}

}  // namespace

void addManual(const Command& root) {
  const Command command = root.subcommand("manual", "Print the man page, in roff");
  command.example("| man -l -");
  command.action([&syntax = root.syntax()] {
    print(manPage(syntax));
    return kDone;
  });
}

}  // namespace predjit::tools
