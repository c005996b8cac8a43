// `select`'s picks as the file that ROCBLAS_TENSILE_GEMM_OVERRIDE_PATH or HIPBLASLT_TUNING_OVERRIDE_FILE names.
#include <algorithm>
#include <map>

#include "frontend/gemm/device.hpp"
#include "frontend/workload/describe.hpp"
#include "frontend/workload/override_columns.hpp"
#include "ir/strings.hpp"
#include "runtime/store.hpp"
#include "tools/output.hpp"
#include "tools/picks.hpp"
#include "tools/text_table.hpp"

namespace predjit::tools {
namespace {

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
Line rocblasLine(const Problem& p, int64_t index) {
  const std::string sizes = row(transpose(p.trans_a), transpose(p.trans_b), p.m, p.n, p.batch, p.k);
  const std::string rest = row(p.beta, p.lda, p.ldb, p.ldc, p.stride_a, p.stride_b, p.stride_c, benchName(p.a_type),
                               benchName(p.c_type), benchName(p.compute_type));
  return {row(sizes, rest), row(sizes, p.alpha, rest, index)};
}

// Nothing was timed, so the speeds are 0.
Line hipblasltLine(const Problem& p, int64_t index, const Device& device) {
  const std::string sizes = row(transpose(p.trans_a), transpose(p.trans_b), 0, p.batch, p.m, p.n, p.k);
  const int scale = static_cast<int>(p.use_scale_ab), scaleCd = p.use_scale_cd ? 1 : 0;
  return {row(sizes, benchName(p.a_type), benchName(p.c_type), workload::computeModeOf(p)),
          row(sizes, p.alpha, p.lda, p.stride_a, p.beta, p.ldb, p.stride_b, p.ldc, p.stride_c, p.ldd, p.stride_d,
              benchName(p.a_type), benchName(p.b_type), benchName(p.c_type), benchName(p.d_type),
              workload::computeModeOf(p), scale, scale, scaleCd, scaleCd, p.output_amax_d ? 1 : 0,
              activationName(p.activation_enum), p.use_bias != 0 ? 1 : 0, benchName(p.bias_type), 0, 0, 0, 0, index,
              csvCell(device.arch), device.cu_count)};
}

class OverrideReport final : public SelectReport {
 public:
  explicit OverrideReport(OverrideOptions options) : options_(std::move(options)) {}

  void add(const Question& question) override {
    if (selector_ != nullptr && selector_ != &question.selector) {
      throw Error("bad-usage", "an override file is for one device, but the workload names several", "give --device");
    }
    selector_ = &question.selector;
    picks_.add(question);
  }

  void finish() override {
    if (selector_ == nullptr) return;
    const frontend::Profile profile = selector_->library().store()->description().profile;
    isLite(profile) ? printGitVersion() : print(cat(workload::kRocblasStridedOverrideColumns, '\n'));

    std::map<std::string, int32_t> indexByKey;
    std::set<std::string> printed;
    uint64_t clashes = 0;
    for (const Pick& pick : picks_.all()) {
      if (const std::string_view why = whyLeftOut(pick, isLite(profile)); !why.empty()) {
        ++leftOut_[why];
        continue;
      }
      const int32_t index = pick.solutions[0].index;
      const Line line = isLite(profile) ? hipblasltLine(pick.problem, index, selector_->device())
                                        : rocblasLine(pick.problem, encodeIndex(index, options_.rocblasEncoding));
      if (!printed.insert(row(line.key, index)).second) continue;
      clashes += indexByKey.try_emplace(line.key, index).second ? 0 : 1;
      // Later releases read a header and then its row.
      if (profile > frontend::Profile::Lite64) print(cat("    ", workload::kHipblasltOverrideColumns, '\n'));
      print(cat(isLite(profile) ? "    " : "", line.text, '\n'));
    }
    for (const auto& [why, count] : leftOut_) note(cat("note: left out ", counted(count, "problem"), ": ", why));
    if (clashes != 0) {
      note(cat("note: ", counted(clashes, "row"),
               " with the key of an earlier row but another pick; the later row is tried first"));
    }
  }

 private:
  static std::string_view whyLeftOut(const Pick& pick, bool lite) {
    if (pick.solutions.empty()) return "no solution";
    if (pick.members != 0) return "an override does not apply to a grouped GEMM";
    if (lite && pick.solutions[0].index == 0) return "hipBLASLt ignores the index 0";
    if (!lite && pick.problem.a_type != pick.problem.b_type) return "a row has one type for A and B";
    return {};
  }

  void printGitVersion() const {
    if (options_.gitVersion.empty()) {
      note(
          "warning: hipBLASLt ignores the file unless its first line has the library's own revision: give "
          "--git-version");
    }
    print(cat("Git Version: ", options_.gitVersion.empty() ? "unknown" : printable(options_.gitVersion), '\n'));
  }

  OverrideOptions options_;
  const Selector* selector_ = nullptr;
  Picks picks_;
  std::map<std::string_view, uint64_t> leftOut_;
};

}  // namespace

std::unique_ptr<SelectReport> overrideReport(OverrideOptions options) {
  return std::make_unique<OverrideReport>(std::move(options));
}

}  // namespace predjit::tools
