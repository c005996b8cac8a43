// Finds the calls that have no solution. Each is written as a bench line, read back as `select` reads it, and put to
// a selector, so that what is printed is what was tried.
#include <algorithm>

#include "analysis/check/inspection.hpp"
#include "frontend/workload/describe.hpp"
#include "frontend/workload/workload.hpp"
#include "predjit/blas.hpp"
#include "predjit/selector.hpp"

namespace predjit::analysis {
namespace {

using Cell = Coverage::Cell;
using workload::benchName;

constexpr Fault kGap{"coverage-gap", Severity::Warning,
                     "a call has no solution, though it has one with other transposes or sizes, or on another device"};
constexpr Fault kHole{"coverage-hole", Severity::Note, "a type, or an epilogue for it, has no solution at all"};

constexpr const char* kTransposes[] = {"NN", "NT", "TN", "TT"};

struct Epilogue {
  const char* name;
  const char* flags;
  bool bias = false;
};
// rocBLAS has only the first.
constexpr Epilogue kEpilogues[] = {
    {"plain", ""},
    {"bias", "", true},
    {"relu", " --activation_type relu"},
    {"gelu", " --activation_type gelu"},
    {"aux", " --activation_type gelu --use_e", true},
    {"dgelu", " --activation_type gelu --gradient --use_e"},
    {"wgrad", " --gradient --bias_source b", true},
    {"scale", " --scaleA 1 --scaleB 1"},
};

struct Size {
  uint64_t m, n, k, batch;
};
// Aligned, odd, one token, batched and the least.
constexpr Size kSizes[] = {
    {1024, 1024, 1024, 1}, {127, 129, 131, 1}, {4096, 1, 4096, 1}, {64, 64, 64, 8}, {1, 1, 1, 1}};

// A caller of a library that has none of these still wants to be told.
constexpr DataType kBasicTypes[] = {DataType::Half, DataType::BFloat16, DataType::Float};

std::string benchLine(bool lite, const Problem& p, std::string_view trans, const Epilogue& epilogue, const Size& size) {
  const std::string sizes = cat(" -m ", size.m, " -n ", size.n, " -k ", size.k);
  const std::string types = cat(" --a_type ", benchName(p.a_type), " --b_type ", benchName(p.b_type), " --c_type ",
                                benchName(p.c_type), " --d_type ", benchName(p.d_type), " --compute_type ");
  const std::string batch = size.batch == 1 ? "" : cat(" --batch_count ", size.batch);
  if (lite) {
    const bool wide = p.d_type == DataType::Half || p.d_type == DataType::BFloat16;
    return cat("hipblaslt-bench", sizes, batch, " --transA ", trans[0], " --transB ", trans[1], types,
               workload::computeModeOf(p), epilogue.flags,
               epilogue.bias ? cat(" --bias_vector --bias_type ", benchName(wide ? p.d_type : DataType::Float)) : "");
  }
  // rocblas-bench does not derive leading dimensions or strides from the sizes.
  const Problem packed =
      packedProblem(trans[0] == 'N' ? Transpose::N : Transpose::T, trans[1] == 'N' ? Transpose::N : Transpose::T,
                    size.m, size.n, size.k, p.a_type, p.d_type, p.compute_type);
  const std::string strides = cat(" --stride_a ", packed.stride_a, " --stride_b ", packed.stride_b, " --stride_c ",
                                  packed.stride_c, " --stride_d ", packed.stride_d);
  return cat("rocblas-bench -f ", size.batch == 1 ? "gemm_ex" : "gemm_strided_batched_ex", sizes, batch,
             " --transposeA ", trans[0], " --transposeB ", trans[1], " --lda ", packed.lda, " --ldb ", packed.ldb,
             " --ldc ", packed.ldc, " --ldd ", packed.ldd, size.batch == 1 ? "" : strides, types,
             benchName(p.compute_type), p.f32_xdl_math_op == DataType::XFloat32 ? " --math_mode 1" : "");
}

class Surveyor {
 public:
  Surveyor(Inspection& inspection, const std::string& arch, const std::vector<CheckedDevice>& devices)
      : inspection_(inspection),
        reading_{.profile = inspection.store()->description().profile, .device = {arch}},
        lite_(isLite(reading_.profile)),
        epilogues_(kEpilogues, lite_ ? std::size(kEpilogues) : 1) {
    Options options = inspection.options().options;
    options.engine = Engine::Interpreter;
    options.overrides = "";
    for (const CheckedDevice& each : devices) {
      if (!each.reported || each.device.arch != arch) continue;
      selectors_.emplace_back(&each, Selector(Library(inspection.store()), standIn(each.device), options));
    }
  }

  Coverage run(const std::vector<Problem>& types) {
    Coverage table{reading_.device.arch, {std::begin(kTransposes), std::end(kTransposes)}};
    for (const Epilogue& epilogue : epilogues_) table.epilogues.emplace_back(epilogue.name);
    for (size_t i = 0; i < types.size(); ++i) {
      inspection_.advance("types", i, types.size());
      // No bench line can say some combinations, and it says others in a way that an earlier one has.
      const std::vector<Problem> said = read(benchLine(lite_, types[i], "NN", kEpilogues[0], kSizes[0]));
      if (said.empty()) continue;
      const std::string name = workload::typesOf(said.front());
      if (std::ranges::count(table.rows, name, &Coverage::Row::types) == 0)
        table.rows.push_back(surveyRow(types[i], name));
    }
    return table;
  }

 private:
  // The problems that the BLAS library asks about for a line, one after the other.
  [[nodiscard]] std::vector<Problem> read(const std::string& line) const try {
    workload::Workload lines = workload::Workload::ofText("coverage", line, reading_);
    const workload::Entry* entry = lines.next();
    if (entry == nullptr) return {};
    std::vector<Problem> problems{entry->problem()};
    if (Problem again = entry->problem(); entry->retriesAsFloat && fallBackToFloat(again)) problems.push_back(again);
    return problems;
  } catch (const Error&) {
    return {};
  }

  // Fills in the first call that has no solution.
  Cell surveyCell(const Problem& types, std::string_view trans, const Epilogue& epilogue, Case& hole) const try {
    bool any = false;
    for (const Size& size : kSizes) {
      const std::string line = benchLine(lite_, types, trans, epilogue, size);
      const std::vector<Problem> problems = read(line);
      if (problems.empty()) return Cell::Unknown;
      for (const auto& [device, selector] : selectors_) {
        const Selector& asked = selector;
        if (std::ranges::any_of(problems, [&](const Problem& each) { return bool{asked.pick(each)}; })) {
          any = true;
          continue;
        }
        hole.addDevice(device->name);
        if (!hole.witness.empty()) continue;
        hole.witness = line;
        hole.arch = selector.device().arch;
        hole.cuCount = selector.device().cu_count;
      }
    }
    return hole.witness.empty() ? Cell::All : any ? Cell::Some : Cell::None;
  } catch (const Error&) {
    return Cell::Unknown;
  }

  Coverage::Row surveyRow(const Problem& types, const std::string& name) {
    Coverage::Row row{name, {}};
    std::vector<Case> holes;
    for (const char* trans : kTransposes) {
      for (const Epilogue& epilogue : epilogues_) {
        Case& hole = holes.emplace_back(inspection_.atFile(0));
        hole.detail = cat(name, ' ', trans, ' ', epilogue.name);
        hole.id = cat(reading_.device.arch, ' ', hole.detail);
        row.cells.push_back(surveyCell(types, trans, epilogue, hole));
      }
    }
    for (size_t i = 0; i < holes.size(); ++i) {
      if (row.cells[i] == Cell::All || row.cells[i] == Cell::Unknown) continue;
      bool served = false;
      for (size_t other = i % epilogues_.size(); other < holes.size(); other += epilogues_.size()) {
        served = served || row.cells[other] == Cell::All || row.cells[other] == Cell::Some;
      }
      inspection_.report(served ? kGap : kHole, std::move(holes[i]));
    }
    return row;
  }

  Inspection& inspection_;
  workload::ReadOptions reading_;
  bool lite_;
  std::span<const Epilogue> epilogues_;
  std::vector<std::pair<const CheckedDevice*, Selector>> selectors_;
};

}  // namespace

std::vector<Coverage> checkCoverage(Inspection& inspection, const std::vector<Problem>& types,
                                    const std::vector<CheckedDevice>& devices) {
  std::vector<Problem> all;
  for (const DataType type : kBasicTypes) {
    all.push_back(packedProblem(Transpose::N, Transpose::N, 1, 1, 1, type, type, DataType::Float));
  }
  all.insert(all.end(), types.begin(), types.end());
  std::vector<Coverage> tables;
  for (const CheckedDevice& each : devices) {
    if (!each.reported || std::ranges::count(tables, each.device.arch, &Coverage::arch) != 0) continue;
    tables.push_back(Surveyor(inspection, each.device.arch, devices).run(all));
  }
  return tables;
}

}  // namespace predjit::analysis
