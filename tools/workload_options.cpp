#include "tools/workload_options.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "frontend/format/file.hpp"
#include "frontend/gemm/device.hpp"
#include "ir/strings.hpp"
#include "tools/output.hpp"

namespace predjit::tools {
namespace {

using workload::Entry;
using workload::Workload;

// One word that names no file may be a whole line in quotes.
bool isCommand(const std::vector<std::string>& words) {
  if (words.size() > 1) return true;
  return !frontend::stampOf(words[0]) &&
         (words[0].find(" -") != std::string::npos || words[0].find('{') != std::string::npos ||
          std::ranges::count(words[0], ',') > 2 || words[0].find("TunableOp_") != std::string::npos);
}

Workload open(const WorkloadOptions& options, Session& session) {
  workload::ReadOptions read = session.reading(options.read);
  const std::vector<std::string>& words = options.words;
  if (!options.given()) {
    throw Error("bad-usage", "there is no problem to answer",
                "give a file, - for standard input, a bench command after --, or -m, -n, -k, --trans and --type");
  }
  if (options.heldText)
    return Workload::ofText(words[0] == "-" ? "<stdin>" : words[0], *options.heldText, std::move(read));
  if (words.empty()) return Workload::ofFlags(std::move(read));
  if (words.size() > 1 &&
      std::ranges::all_of(words, [](const std::string& word) { return frontend::stampOf(word).has_value(); })) {
    throw Error("bad-usage", "a run takes one workload", "join the files with cat, and give - as the workload");
  }
  return isCommand(words) ? Workload::ofCommand(words, std::move(read)) : Workload::open(words[0], std::move(read));
}

}  // namespace

void WorkloadOptions::declare(const Command& command) {
  command.repeated(
      "workload", Takes::path(), words,
      "A log, tuning file, table of shapes or case file; - for standard input; or, after --, a bench command");
  const Command problem = command.group("Problem (alone, one problem; with a workload, these win over it)");
  for (const workload::CallFlag& flag : workload::callFlags()) {
    const auto take = [this, &flag](const std::string& text) { read.arguments.emplace_back(flag.key, text); };
    if (flag.valueName.empty()) {
      problem.flag(std::string(flag.name), [take] { take("1"); }, std::string(flag.help));
    } else {
      problem.option(std::string(flag.name),
                     Takes::word(std::string(flag.valueName), [&flag] { return workload::usualValues(flag); }), take,
                     std::string(flag.help));
    }
  }
  problem.repeated(
      "--set", {"FIELD=VALUE"},
      [this](const std::string& text) {
        const size_t equals = text.find('=');
        if (equals == std::string::npos) throw Error("bad-usage", cat("--set needs FIELD=VALUE, not '", text, "'"));
        read.fields.emplace_back(text.substr(0, equals), text.substr(equals + 1));
      },
      "Set any field of the problem, after the others are filled: --set deterministic_mode=true");
  problem.flag("--row-major", read.rowMajor,
               "A table's M, N and K are a framework's: M counts a linear layer's tokens");
  problem.flag("--skip-bad-lines", skipBadLines, "Report a line that cannot be read, and go on");
}

bool WorkloadOptions::given() const {
  return !words.empty() ||
         std::ranges::any_of(read.arguments, [](const auto& each) { return each.first <= workload::Key::K; });
}

void WorkloadOptions::holdPipe() {
  if (words.size() != 1) return;
  std::error_code missing;
  if (words[0] == "-" || std::filesystem::is_other(words[0], missing))
    heldText = frontend::File(frontend::inputPath(words[0])).readAll();
}

Entries::Entries(const WorkloadOptions& options, Session& session)
    : session_(session), skipBadLines_(options.skipBadLines), workload_(open(options, session)) {}

const Entry* Entries::read() {
  constexpr uint64_t kMostReported = 20;
  for (;;) {
    // Whoever feeds us a line at a time waits for its answer.
    if (workload_.mayWait()) flushOutput();
    try {
      return workload_.next();
    } catch (const Error& error) {
      if (!skipBadLines_ || error.place().line == 0) throw;
      progress_.clear();
      if (++badLines_ <= kMostReported && !quiet_) note(error.what());
    }
  }
}

const Entry* Entries::next() {
  const Entry* entry = read();
  if (entry == nullptr) {
    if (!std::exchange(finished_, true)) finish();
    return nullptr;
  }
  if (selector_ == nullptr || selector_->device() != entry->device) changeDevice(*entry);
  const workload::Tally& tally = workload_.tally();
  if (!quiet_) progress_.update(tally.entries, tally.bytes, tally.totalBytes);
  return entry;
}

void Entries::changeDevice(const Entry& entry) try {
  const Device& device = entry.device;
  selector_ = &session_.selectorFor(entry);
  const std::vector<std::string>& named = selector_->library().architectures();
  const bool known =
      named.empty() || std::ranges::count(named, frontend::archNumber(device.arch), frontend::archNumber) != 0;
  if (!known && !entry.ownHardware) strangeArchs_.emplace(frontend::baseArch(device.arch));
} catch (const Error& error) {
  throw workload_.locate(error);
}

void Entries::finish() {
  progress_.clear();
  const workload::Tally& tally = workload_.tally();
  analysis::requireProblems(workload_, badLines_);
  for (const std::string& arch : strangeArchs_) {
    note(cat("note: the library has no kernels made for ", printable(arch),
             "; --device or --arch names another device"));
  }
  if (quiet_) return;
  if (tally.entries == 0) note(cat("note: ", printable(workload_.name()), " holds no problem"));
  for (const std::string& text : tally.notes) note("note: " + printable(text));
  if (tally.otherLines != 0) {
    note(cat("note: passed over ", counted(tally.otherLines, "line"), " with no GEMM (first at line ",
             tally.firstOtherLine, ')'));
  }
  if (badLines_ != 0) note(cat("note: skipped ", counted(badLines_, "bad line")));
}

}  // namespace predjit::tools
