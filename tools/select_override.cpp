// `select`'s picks as the file that ROCBLAS_TENSILE_GEMM_OVERRIDE_PATH or HIPBLASLT_TUNING_OVERRIDE_FILE names.
#include <map>
#include <set>

#include "frontend/gemm/device.hpp"
#include "frontend/workload/describe.hpp"
#include "frontend/workload/override_columns.hpp"
#include "ir/strings.hpp"
#include "predjit/blas.hpp"
#include "runtime/overrides.hpp"
#include "runtime/store.hpp"
#include "tools/output.hpp"
#include "tools/picks.hpp"
#include "tools/text_table.hpp"

namespace predjit::tools {
namespace {

using frontend::Profile;
using workload::benchName;

template <class First, class... Rest>
std::string row(const First& first, const Rest&... rest) {
  return cat(first, cat(',', rest)...);
}

char transpose(Transpose value) { return value == Transpose::N ? 'N' : 'T'; }

std::string_view activationName(Activation activation) {
  switch (activation) {
    case Activation::Relu:
    case Activation::Drelu: return "relu";
    case Activation::Gelu:
    case Activation::Dgelu: return "gelu";
    case Activation::Silu:
    case Activation::Swish: return "swish";
    case Activation::Clamp: return "clamp";
    case Activation::Sigmoid: return "sigmoid";
    default: return "none";
  }
}

struct Line {
  std::string key;  // What the BLAS library compares.
  std::string text;
};

// With strides, as a row without them never matches a plain `gemm`.
// rocBLAS reads t + 1 here even in the releases whose API takes -t - 11.
Line rocblasLine(const Problem& p, int32_t index) {
  const std::string sizes = row(transpose(p.trans_a), transpose(p.trans_b), p.m, p.n, p.batch, p.k);
  const std::string rest = row(p.beta, p.lda, p.ldb, p.ldc, p.stride_a, p.stride_b, p.stride_c, benchName(p.a_type),
                               benchName(p.c_type), benchName(p.compute_type));
  return {row(sizes, rest), row(sizes, p.alpha, rest, encodeIndex(index, workload::IndexEncoding::PlusOne))};
}

// Nothing was timed, so the speeds are 0.
Line hipblasltLine(const Problem& p, int32_t index, const Device& device, Profile profile) {
  // ROCm 6.4 reads a matrix's type in this cell, and so matches no row that names a mode such as xf32_r.
  const std::string_view compute = profile > Profile::Lite64 ? workload::computeModeOf(p) : benchName(p.compute_type);
  const std::string sizes = row(transpose(p.trans_a), transpose(p.trans_b), 0, p.batch, p.m, p.n, p.k);
  const int scale = static_cast<int>(p.use_scale_ab), scaleCd = p.use_scale_cd ? 1 : 0;
  return {row(sizes, benchName(p.a_type), benchName(p.b_type), benchName(p.c_type), compute),
          row(sizes, p.alpha, p.lda, p.stride_a, p.beta, p.ldb, p.stride_b, p.ldc, p.stride_c, p.ldd, p.stride_d,
              benchName(p.a_type), benchName(p.b_type), benchName(p.c_type), benchName(p.d_type), compute, scale, scale,
              scaleCd, scaleCd, p.output_amax_d ? 1 : 0, activationName(p.activation_enum), p.use_bias != 0 ? 1 : 0,
              benchName(p.bias_type), 0, 0, 0, 0, index, csvCell(device.arch), device.cu_count)};
}

// What stands above a row, if it is the file's first or not. hipBLASLt after ROCm 6.4 reads a header and then its row.
std::string headerFor(Profile profile, bool first) {
  if (profile > Profile::Lite64) return cat("    ", workload::kHipblasltOverrideColumns, '\n');
  return first && !isLite(profile) ? cat(workload::kRocblasStridedOverrideColumns, '\n') : "";
}

class OverrideReport final : public SelectReport {
 public:
  explicit OverrideReport(std::string gitVersion) : gitVersion_(std::move(gitVersion)) {}

  void add(const Question& question) override {
    if (selector_ != nullptr && selector_ != &question.selector) {
      throw Error("bad-usage", "an override file is for one device, but the workload names several", "give --device");
    }
    selector_ = &question.selector;
    picks_.add(question);
  }

  void finish() override {
    if (selector_ == nullptr) return;
    profile_ = selector_->library().store()->description().profile;
    if (isLite(profile_)) printGitVersion();

    std::string rows;
    std::set<std::string> printed;
    std::vector<const Pick*> pinned;
    std::map<std::string, uint64_t> leftOut;
    for (const Pick& pick : picks_.all()) {
      if (const std::string why = whyLeftOut(pick); !why.empty()) {
        ++leftOut[why];
        continue;
      }
      pinned.push_back(&pick);
      const Line line = lineFor(pick);
      if (printed.insert(row(line.key, pick.solutions[0].index)).second)
        rows += headerFor(profile_, rows.empty()) + line.text;
    }
    print(rows);
    for (const auto& [why, count] : leftOut) note(cat("note: left out ", counted(count, "problem"), ": ", why));

    const runtime::Overrides whole(runtime::parseOverrideFile("", rows, profile_), profile_);
    const size_t clashes = std::ranges::count_if(pinned, [&](const Pick* pick) { return !pins(whole, *pick); });
    if (clashes != 0) {
      note(cat("note: ", counted(clashes, "problem"),
               " will not get the pick, as a later row has the same key and another solution"));
    }
  }

 private:
  [[nodiscard]] Line lineFor(const Pick& pick) const {
    const int32_t index = pick.solutions[0].index;
    Line line = isLite(profile_) ? hipblasltLine(pick.problem, index, selector_->device(), profile_)
                                 : rocblasLine(pick.problem, index);
    line.text = cat(isLite(profile_) ? "    " : "", line.text, '\n');
    return line;
  }

  [[nodiscard]] bool pins(const runtime::Overrides& overrides, const Pick& pick) const {
    Problem asked = pick.problem;
    if (pick.askedAsFloat) fallBackToFloat(asked);
    return overrides.find(*selector_, Query::Top, asked).solution.index == pick.solutions[0].index;
  }

  // The row is read back under the BLAS library's rules, so that none is handed out that does nothing.
  [[nodiscard]] std::string whyLeftOut(const Pick& pick) const {
    if (pick.solutions.empty()) return "no solution";
    if (pick.members != 0) return "an override does not apply to a grouped GEMM";
    if (isLite(profile_) && pick.solutions[0].index == 0) return "hipBLASLt ignores the index 0";
    if (!isLite(profile_) && pick.problem.a_type != pick.problem.b_type) return "a row has one type for A and B";
    const runtime::Overrides alone(
        runtime::parseOverrideFile("", headerFor(profile_, true) + lineFor(pick).text, profile_), profile_);
    if (!alone.file().skipped.empty()) return printable(alone.file().skipped[0].message());
    if (pins(alone, pick)) return "";
    const runtime::Overrides::Target* target = alone.file().rows.empty() ? nullptr : alone.knownTarget(0);
    return target != nullptr && target->state == runtime::Overrides::Target::State::Withheld
               ? "hipBLASLt 6.4 takes a Stream-K solution from the file only under --selection-method 2"
               : "no row would give the call its solution";
  }

  void printGitVersion() const {
    if (gitVersion_.empty()) {
      note(
          "warning: hipBLASLt ignores the file unless its first line has the library's own revision: give "
          "--git-version");
    }
    print(cat("Git Version: ", gitVersion_.empty() ? "unknown" : printable(gitVersion_), '\n'));
  }

  std::string gitVersion_;
  const Selector* selector_ = nullptr;
  Profile profile_ = Profile::Tensile;
  Picks picks_;
};

}  // namespace

std::unique_ptr<SelectReport> overrideReport(std::string gitVersion) {
  return std::make_unique<OverrideReport>(std::move(gitVersion));
}

}  // namespace predjit::tools
