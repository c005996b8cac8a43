// Finds the rows of an override file that do not do what their author meant.
#include <algorithm>
#include <map>

#include "analysis/check/inspection.hpp"
#include "analysis/reads.hpp"
#include "frontend/workload/describe.hpp"
#include "frontend/workload/text.hpp"
#include "frontend/workload/workload.hpp"
#include "ir/evaluate.hpp"
#include "ir/text/text.hpp"
#include "runtime/dispatcher.hpp"
#include "runtime/overrides.hpp"

namespace predjit::analysis {
namespace {

using frontend::Profile;
using runtime::OverrideRow;
using runtime::Overrides;
using workload::Key;

constexpr Fault kUnreadable{"override-unreadable", Severity::Error,
                            "an override row cannot be read, and is passed over"};
constexpr Fault kStale{"override-stale", Severity::Error,
                       "an override row is of another build; `predjit remap` rewrites it"};
constexpr Fault kNeverApplies{"override-never-applies", Severity::Error, "an override row can never apply"};
constexpr Fault kShadowed{"override-shadowed", Severity::Warning, "another override row comes before this one"};
constexpr Fault kRejected{"override-rejected", Severity::Warning,
                          "an override's solution rejects the call that its row records"};
constexpr Fault kSpelling{"override-spelling", Severity::Warning,
                          "the BLAS library would not read an override row as predjit does"};
constexpr Fault kNoVersion{"override-version", Severity::Warning,
                           "hipBLASLt ignores an override file that does not start with a Git Version line"};
constexpr Fault kUnknownVersion{
    "override-version", Severity::Note,
    "hipBLASLt reads an override file only under its own revision, which no library file shows"};

struct Flaw {
  const Fault* fault;
  std::string detail;
};

// Why no call of rocBLAS has the row's key.
std::string whyImpossible(const Problem& p) {
  if (p.beta != 0 && p.beta != 1 && p.beta != -1 && p.beta != 2) {
    return cat("a beta of ", p.beta, " matches no call: rocBLAS writes 2 for every value but 0, 1 and -1");
  }
  if (p.m == 0 || p.n == 0 || p.batch == 0) return "rocBLAS does not select for an empty result";
  const bool fits = p.lda >= (p.trans_a == Transpose::N ? p.m : p.k) &&
                    p.ldb >= (p.trans_b == Transpose::N ? p.k : p.n) && p.ldc >= p.m;
  return fits ? "" : "a leading dimension is less than the rows of its matrix, and rocBLAS refuses such a call";
}

// Whether every problem with the key has the row's value in that field.
bool isInKey(const Field& field, const OverrideRow& row, Profile profile) {
  // A key holds only whether a matrix is transposed, and only a complex one tells C from T.
  if (field.name.starts_with("trans_")) {
    return row.problem.a_type != DataType::ComplexFloat && row.problem.a_type != DataType::ComplexDouble;
  }
  Problem other = row.problem;
  reinterpret_cast<unsigned char*>(&other)[field.offset] ^= 1;
  return runtime::OverrideKey::of(other, profile) != runtime::OverrideKey::of(row.problem, profile);
}

// The first of a solution's tests that fails on `problem` and reads only the fields that are `known`.
std::optional<std::string> failedTest(const Selector& selector, Solution solution, const Problem& problem,
                                      const std::function<bool(const Field&)>& known) {
  const ir::Module& module = selector.dispatcher().store().load(solution.file).module;
  const ir::Pool& pool = *module.pool;
  ir::Evaluator evaluator(pool, &problem, &selector.dispatcher().context(Query::Accepts));
  // Each with the innermost label around it.
  std::vector<std::pair<ir::ExprId, const Tree*>> open{{module.find(solution.index)->accepts, nullptr}};
  for (size_t i = 0; i < open.size(); ++i) {
    const auto [id, label] = open[i];
    if (evaluator.holds(id)) continue;
    const ir::ExprNode& node = pool[id];
    if (node.op == ir::Op::And || node.op == ir::Op::Named) {
      for (const ir::ExprId operand : node.operands())
        open.emplace_back(operand, node.op == ir::Op::And ? label : &node.label());
    } else if (readsOnly(pool, id, known)) {
      return label != nullptr ? label->text() : ir::print(pool, id);
    }
  }
  return std::nullopt;
}

// The BLAS libraries cut a line at each comma and compare the pieces letter for letter.
std::string whyUnread(const workload::Entry& entry, Profile profile, bool followsHeader) {
  if (entry.text.find_first_of(";\t|\"", entry.text.find_first_not_of(" \t")) < entry.text.find(',') ||
      entry.text.find('"') != std::string_view::npos) {
    return "it knows no quotes, and no separator but the comma";
  }
  if (profile == Profile::Lite64 && entry.columns != 37) return "ROCm 6.4 reads only rows of 37 cells";
  if (profile > Profile::Lite64 && !followsHeader) return "since ROCm 7 each row needs a header on the line above it";
  if (!isLite(profile) && entry.columns != 15 && entry.columns != 18) return "it reads only rows of 15 or 18 cells";
  const workload::Call& call = entry.call;
  for (const Key key : {Key::TransA, Key::TransB, Key::InType, Key::OutType, Key::AType, Key::CType}) {
    const std::optional<size_t> start = call.offset(key);
    if (!start) continue;
    const std::string_view text = call.text(key), after = entry.text.substr(*start + text.size());
    const bool indentable = key == Key::TransA && isLite(profile);
    const bool bare = (*start == 0 || entry.text[*start - 1] == ',' || indentable) && after.starts_with(',');
    const bool plain =
        key <= Key::TransB ? text != "n" : text.size() == 1 || text == workload::benchName(call.type(key));
    if (!bare || !plain) return cat("it compares '", text, "' letter for letter, with any spaces around it");
  }
  return {};
}

class Checker {
 public:
  Checker(Inspection& inspection, std::vector<Selector> selectors)
      : inspection_(inspection),
        selectors_(std::move(selectors)),
        file_(selectors_[0].overrides()->file()),
        profile_(inspection.store()->description().profile) {}

  void run() {
    for (const Error& error : file_.skipped) {
      const Place& place = error.place();
      report(error.code() == kNeverApplies.code ? kNeverApplies : kUnreadable, place.line,
             std::string(workload::trimmed(place.sourceLine)),
             cat(error.message(), error.help().empty() ? "" : "; ", error.help()));
    }
    if (!file_.rows.empty()) readCalls();
    for (uint32_t position = 0; position < file_.rows.size(); ++position) {
      inspection_.advance("overrides", position, file_.rows.size());
      const OverrideRow& row = file_.rows[position];
      if (const std::optional<Flaw> flaw = flawOnEveryDevice(position)) {
        report(*flaw->fault, row.line, cat(workload::describe(row.problem), " -> ", row.index), flaw->detail,
               row.index);
      }
    }
  }

 private:
  // Cases of one id would be merged, so each repeat of a row gets a count.
  void report(const Fault& fault, uint64_t line, std::string id, std::string detail,
              std::optional<int32_t> index = {}) {
    if (const uint32_t earlier = repeats_[fault.code + id]++; earlier != 0) id += cat(" #", earlier + 1);
    Case found{.id = "override " + id, .file = file_.path, .solution = index, .detail = std::move(detail)};
    if (line != 0) found.line = line;
    inspection_.report(fault, std::move(found));
  }

  // A row records a whole call, of which its key is only a part.
  void readCalls() {
    auto file =
        workload::Workload::ofText(file_.path, file_.text, {.profile = profile_, .device = selectors_[0].device()});
    for (uint64_t previous = 0;;) {
      const workload::Entry* entry = nullptr;
      try {
        entry = file.next();
      } catch (const Error& error) {
        if (error.place().line == 0) throw;
        continue;  // If it matters to the key, the row has been skipped and reported.
      }
      if (entry == nullptr) break;
      calls_[entry->line] = entry->problem();
      const bool followsHeader = entry->headed && std::exchange(previous, entry->line) + 1 != entry->line;
      if (const std::string why = whyUnread(*entry, profile_, followsHeader); !why.empty()) {
        report(kSpelling, entry->line, workload::describe(entry->problem()), why);
      }
    }
    const bool named = std::ranges::none_of(file_.rows, &std::string::empty, &OverrideRow::kernelName);
    if (!isLite(profile_) || (named && profile_ >= Profile::Lite102)) return;
    const std::optional<workload::GitVersion>& version = file.gitVersion();
    if (!version || version->line != 1)
      return report(kNoVersion, 0, "version", "predjit applies its rows all the same");
    report(kUnknownVersion, 1, "version", cat("compare ", version->revision, " with what hipblaslt-bench prints"));
  }

  // The mildest, as the file was tuned on one of the devices.
  [[nodiscard]] std::optional<Flaw> flawOnEveryDevice(uint32_t position) const try {
    std::optional<Flaw> mildest;
    for (const Selector& selector : selectors_) {
      std::optional<Flaw> flaw = flawOn(selector, position);
      if (!flaw) return std::nullopt;
      if (!mildest || flaw->fault->severity > mildest->fault->severity) mildest = std::move(flaw);
    }
    return mildest;
  } catch (const Error&) {
    return std::nullopt;  // The index may be in a child that cannot be read, which is a finding of its own.
  }

  [[nodiscard]] std::optional<Flaw> flawOn(const Selector& selector, uint32_t position) const {
    using enum Overrides::Target::State;
    const OverrideRow& row = file_.rows[position];
    const auto [state, solution] = selector.overrides()->targetOf(selector, position);
    if (state == Missing) return Flaw{&kStale, "the library has no such solution"};
    if (state == Renamed) {
      return Flaw{&kStale, cat("the row names ", row.kernelName, ", but it is ", inspection_.nameOf(solution))};
    }
    if (const std::string why = isLite(profile_) ? "" : whyImpossible(row.problem); !why.empty())
      return Flaw{&kNeverApplies, why};
    const auto inKey = [&](const Field& field) { return isInKey(field, row, profile_); };
    if (const std::optional<std::string> test = failedTest(selector, solution, row.problem, inKey)) {
      // No tuner picks a kernel of other types or transposes, so the number is of another build.
      if (test->starts_with("TypesEqual") || test->starts_with("OperationIdentifierEqual")) {
        return Flaw{&kStale, "it is for another kind of GEMM: " + *test};
      }
      return Flaw{&kNeverApplies, cat("it fails ", *test, " for every problem with this key, on ",
                                      workload::describe(selector.device()))};
    }
    if (state == Withheld)
      return Flaw{&kNeverApplies, "it is Stream-K, which needs TENSILE_SOLUTION_SELECTION_METHOD=2"};
    return flawInUse(selector, position, solution);
  }

  // For a row that could apply: whether it does to the call that it records.
  [[nodiscard]] std::optional<Flaw> flawInUse(const Selector& selector, uint32_t position, Solution solution) const {
    const Overrides& overrides = *selector.overrides();
    const OverrideRow& row = file_.rows[position];
    const auto found = calls_.find(row.line);
    const Problem& call = found != calls_.end() ? found->second : row.problem;
    if (call.grouped_gemm) return Flaw{&kNeverApplies, "hipBLASLt applies no override to a grouped GEMM"};
    const std::span<const uint32_t> tried = overrides.rowsFor(row.problem);
    for (const uint32_t rival : std::span(tried.begin(), std::ranges::find(tried, position))) {
      const Overrides::Target& target = overrides.targetOf(selector, rival);
      if (target.state != Overrides::Target::State::Usable) continue;
      if (isLite(profile_) && !selector.accepts(target.solution, call)) continue;
      return Flaw{&kShadowed, cat("line ", file_.rows[rival].line, " has the same key, and ",
                                  isLite(profile_) ? "takes this row's call first" : "replaces this row")};
    }
    const std::optional<std::string> test = failedTest(selector, solution, call, [](const Field&) { return true; });
    return test ? std::optional(Flaw{&kRejected, "it fails " + *test}) : std::nullopt;
  }

  Inspection& inspection_;
  std::vector<Selector> selectors_;
  const runtime::OverrideFile& file_;
  Profile profile_;
  std::map<uint64_t, Problem> calls_;
  std::map<std::string, uint32_t> repeats_;
};

}  // namespace

void checkOverrides(Inspection& inspection, const std::vector<CheckedDevice>& devices) {
  Options options = inspection.options().options;
  options.engine = Engine::Interpreter;
  if (Overrides::open(*inspection.store(), options) == nullptr) return;
  std::vector<Selector> selectors;
  for (const CheckedDevice& each : devices) {
    if (each.reported && each.device.cu_count != 0 && !each.device.arch.empty()) {
      selectors.emplace_back(Library(inspection.store()), each.device, options);
    }
  }
  if (selectors.empty()) {
    throw Error("missing-device", "override rows are checked on a device, and the library names none",
                "give --device, or --arch and --cu-count");
  }
  Checker(inspection, std::move(selectors)).run();
}

}  // namespace predjit::analysis
