#include "frontend/workload/workload.hpp"

#include "frontend/gemm/problem_builder.hpp"
#include "frontend/workload/formats.hpp"
#include "frontend/workload/text.hpp"
#include "ir/arithmetic.hpp"
#include "ir/strings.hpp"
#include "predjit/blas.hpp"

namespace predjit::workload {
namespace {

constexpr std::string_view kCommandLine = "<command line>";

struct Setting {
  const Field* field;
  uint64_t bits;
};

Setting settingOf(std::string_view name, std::string_view text) {
  const Field& field = frontend::ProblemBuilder::field(name);
  const auto valueOf = [&]() -> Value {
    if (const auto number = numberIn<uint64_t>(text)) return *number;
    if (const auto number = numberIn<int64_t>(text)) return *number;
    if (const auto number = numberIn<double>(text)) return *number;
    if (is(text, "true") || is(text, "false")) return is(text, "true");
    return text;
  };
  return {&field, frontend::encodeField(field, valueOf())};
}

bool sameShape(const Problem& a, const Problem& b) {
  const auto shape = [](const Problem& p) {
    return std::tie(p.trans_a, p.trans_b, p.a_type, p.d_type, p.m, p.n, p.k, p.batch, p.lda, p.ldb, p.ldc);
  };
  return shape(a) == shape(b);
}

}  // namespace

class Workload::State {
 public:
  State(std::string name, Lines lines, ReadOptions options)
      : name(std::move(name)), reading{.options = std::move(options), .lines = std::move(lines)} {
    reading.tally.totalBytes = reading.lines.size();
    for (const auto& [field, value] : reading.options.fields) settings_.push_back(settingOf(field, value));
  }

  const Entry* next() {
    while (const std::optional<Verdict> verdict = advance()) {
      Tally& tally = reading.tally;
      tally.bytes = reading.lines.consumed();
      if (verdict == Verdict::Unknown || verdict == Verdict::Other) {
        if (tally.otherLines++ == 0) tally.firstOtherLine = reading.entry.line;
        continue;
      }
      reading.noteUnknownNames();
      if (verdict == Verdict::Structure) continue;
      verdict == Verdict::Call ? fillEntry(reading) : completeCase();
      finish();
      if (repeatsTrace()) continue;
      ++tally.entries;
      return &reading.entry;
    }
    return nullptr;
  }

  std::string name;
  Reading reading;
  std::optional<GitVersion> gitVersion;
  bool flagsPending = false;

 private:
  // Reads one line, or one of a suite's problems. Nothing at the end.
  std::optional<Verdict> advance() {
    reading.unknownNames.clear();
    if (std::exchange(flagsPending, false)) {
      reading.entry.format = Format::Flags;
      return Verdict::Call;
    }
    if (suite_) {
      const Verdict verdict = suite_->next(reading);
      return verdict == Verdict::Unknown ? std::nullopt : std::optional(verdict);
    }
    // If reading fails, the message must not quote the line before.
    reading.entry.line = 0;
    reading.entry.text = {};
    const std::optional<std::string_view> line = reading.lines.next();
    if (!line) return std::nullopt;
    reading.begin(reading.lines.number(), *line);
    return classify(trimmed(*line));
  }

  Verdict classify(std::string_view line) {
    if (isBlank(line)) return Verdict::Structure;
    Verdict verdict = cases_.read(reading, line);
    if (verdict == Verdict::Unknown) verdict = readBenchLine(reading, line, joined_);
    if (verdict == Verdict::Unknown) verdict = readFlowMap(reading, line);
    if (verdict == Verdict::Unknown) verdict = tunableOp_.read(reading, line);
    if (verdict == Verdict::Unknown) verdict = readTraceLine(reading, line);
    if (verdict == Verdict::Unknown) verdict = readGitVersion(line);
    // A leading tab is an empty cell.
    if (verdict == Verdict::Unknown) verdict = table_.read(reading, reading.entry.text);
    if (verdict == Verdict::Unknown && reading.tally.entries == 0 && SuiteReader::startsAt(line)) {
      suite_.emplace(reading, line);
      return Verdict::Structure;
    }
    return verdict;
  }

  Verdict readGitVersion(std::string_view line) {
    std::optional<GitVersion> version = gitVersionIn(reading, line);
    if (!version) return Verdict::Unknown;
    if (!gitVersion) gitVersion = std::move(version);
    return Verdict::Structure;
  }

  // A case gives the problem itself, not the arguments that a BLAS library would make it from.
  void completeCase() {
    Entry& entry = reading.entry;
    for (const auto& [key, value] : reading.options.arguments) {
      if (key != Key::Workspace) {
        throw Error("bad-usage",
                    cat(std::ranges::find(callFlags(), key, &CallFlag::key)->name, " does not apply to a case"),
                    "change a case's field with --set NAME=VALUE");
      }
      entry.call.set(key, value);
      for (Problem& problem : entry.problems) problem.workspace_size = entry.call.bytes(key, 0);
    }
    settleDevice(reading);
  }

  void finish() {
    Entry& entry = reading.entry;
    for (const auto& [field, bits] : settings_) {
      for (Problem& problem : entry.problems) ir::storeField(&problem, field->storage, field->offset, bits);
    }
    entry.query = entry.grouped ? Query::GroupTop : entry.blas == Blas::Hipblaslt ? Query::Top : Query::Best;
    const bool isCall = entry.format != Format::Case;
    entry.retriesAsFloat = isCall && entry.problem().f32_xdl_math_op != DataType::Float;
    entry.returnsEarly = isCall && entry.blas == Blas::Rocblas && rocblasReturnsEarly(entry.problem());
    if (const std::optional<Blas> own = blasOf(entry.format);
        own && own != entry.blas && reading.previous != entry.format) {
      reading.note(cat("the calls are ", nameOf(*own), "'s but the library is ", nameOf(entry.blas),
                       "'s, so they are filled as ", nameOf(entry.blas), " would"));
    }
    if (name == kCommandLine) entry.line = 0;
    reading.previous = entry.format;
  }

  // With both layers on, rocBLAS logs each call as a trace line and then as a bench line.
  bool repeatsTrace() {
    const Entry& entry = reading.entry;
    const bool repeats = entry.format == Format::RocblasBench && traced_ && entry.line == tracedLine_ + 1 &&
                         sameShape(*traced_, entry.problem());
    if (repeats) reading.note("a bench line that repeats the trace line before it counts as the same call");
    traced_.reset();
    if (entry.format == Format::RocblasTrace) traced_ = entry.problem();
    tracedLine_ = entry.line;
    return repeats;
  }

  std::vector<Setting> settings_;
  CaseReader cases_;
  TunableOpReader tunableOp_;
  TableReader table_;
  std::optional<SuiteReader> suite_;
  std::string joined_;
  std::optional<Problem> traced_;
  uint64_t tracedLine_ = 0;
};

Workload::Workload(std::unique_ptr<State> state) : state_(std::move(state)) {}
Workload::Workload(Workload&&) noexcept = default;
Workload& Workload::operator=(Workload&&) noexcept = default;
Workload::~Workload() = default;

Workload Workload::open(const std::string& path, ReadOptions options) {
  return Workload(std::make_unique<State>(path == "-" ? "<stdin>" : path, Lines::open(path), std::move(options)));
}

Workload Workload::ofText(std::string name, std::string_view text, ReadOptions options) {
  return Workload(std::make_unique<State>(std::move(name), Lines::of(text), std::move(options)));
}

Workload Workload::ofCommand(const std::vector<std::string>& words, ReadOptions options) {
  // The flags alone will do, as the opened library says whose they are.
  const bool bare = !words.empty() && words[0].starts_with('-') && words[0].find('{') == kNowhere && words[0] != "-";
  std::string line = !bare ? "" : isLite(options.profile) ? "hipblaslt-bench" : "rocblas-bench";
  for (const std::string& word : words) line += cat(line.empty() ? "" : " ", word);
  return ofText(std::string(kCommandLine), line, std::move(options));
}

Workload Workload::ofFlags(ReadOptions options) {
  Workload workload = ofText(std::string(kCommandLine), "", std::move(options));
  workload.state_->flagsPending = true;
  return workload;
}

const Entry* Workload::next() try { return state_->next(); } catch (const Error& error) {
  throw locate(error);
}

bool Workload::mayWait() const { return state_->reading.lines.mayWait(); }
const std::string& Workload::name() const { return state_->name; }
const Tally& Workload::tally() const { return state_->reading.tally; }
const std::optional<GitVersion>& Workload::gitVersion() const { return state_->gitVersion; }

Error Workload::locate(const Error& error) const {
  const Reading& reading = state_->reading;
  Place place = error.place();
  place.file = name();
  if (place.line == 0) {
    place.line = reading.entry.line != 0 ? reading.entry.line : reading.lines.number();
    place.sourceLine = reading.entry.text;
  }
  return error.at(std::move(place));
}

}  // namespace predjit::workload
