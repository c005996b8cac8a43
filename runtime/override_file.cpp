#include "runtime/override_file.hpp"

#include <sys/stat.h>

#include "frontend/workload/formats.hpp"
#include "frontend/workload/text.hpp"
#include "ir/limits.hpp"
#include "runtime/flag.hpp"

namespace predjit::runtime {
namespace {

using frontend::Profile;
using workload::Call;
using workload::Key;
using workload::Verdict;

constexpr uint64_t kMostRows = 1U << 20;

[[noreturn]] void neverApplies(const Call& call, Key key, std::string message, std::string help = {}) {
  throw Error("override-never-applies", std::move(message), std::move(help),
              {.column = call.offset(key).value_or(-1) + 1});
}

void require(const Call& call, Key key, std::string_view name) {
  if (!call.has(key)) throw Error("missing-field", cat("the row has no ", name));
}

uint64_t sizeIn(const Call& call, Key key, std::string_view name) {
  require(call, key, name);
  return call.size(key, 0);
}

DataType typeIn(const Call& call, Key key, std::string_view name) {
  require(call, key, name);
  if (call.type(key) == DataType::None) call.reject(key, "a type");
  return call.type(key);
}

Problem packedFrom(const Call& call, DataType in, DataType out, DataType compute) {
  require(call, Key::TransA, "transA");
  require(call, Key::TransB, "transB");
  const auto transpose = [&](Key key) { return workload::is(call.text(key), "n") ? Transpose::N : Transpose::T; };
  Problem p = packedProblem(transpose(Key::TransA), transpose(Key::TransB), sizeIn(call, Key::M, "m"),
                            sizeIn(call, Key::N, "n"), sizeIn(call, Key::K, "k"), in, out, compute);
  p.batch = sizeIn(call, Key::Batch, "batch_count");
  return p;
}

Problem rocblasRow(const Call& call) {
  const auto type = [&](Key key, std::string_view name) {
    const DataType named = typeIn(call, key, name);
    if (named > DataType::Int8 || named == DataType::Int8x4) {
      neverApplies(call, key, cat("rocBLAS reads no override for the type ", call.text(key)));
    }
    return named;
  };
  Problem p = packedFrom(call, type(Key::InType, "input_type"), type(Key::OutType, "output_type"),
                         type(Key::ComputeType, "compute_type"));
  require(call, Key::Beta, "beta");
  p.beta = call.number(Key::Beta, 0);
  p.lda = sizeIn(call, Key::Lda, "lda");
  p.ldb = sizeIn(call, Key::Ldb, "ldb");
  p.ldc = p.ldd = sizeIn(call, Key::Ldc, "ldc");
  const auto stride = [&](Key key, uint64_t packed) { return call.size(key, p.batch > 1 ? packed : 1); };
  p.stride_a = stride(Key::StrideA, p.lda * (p.trans_a == Transpose::N ? p.k : p.m));
  p.stride_b = stride(Key::StrideB, p.ldb * (p.trans_b == Transpose::N ? p.n : p.k));
  p.stride_c = p.stride_d = stride(Key::StrideC, p.ldc * p.n);
  return p;
}

// ROCm 6.4 reads the cell as a matrix's type, and so knows no compute mode. Later ones count all but XF32 as Float.
DataType computeTypeIn(const Call& call, Profile profile) {
  using enum DataType;
  require(call, Key::ComputeType, "compute_type");
  std::string_view name = call.text(Key::ComputeType);
  workload::dropPrefix(name, "c_");
  const std::optional<DataType> type = workload::typeNamed(name);
  if (type == Float || type == Double || type == Int32) return *type;
  const bool mode = type == XFloat32 || type == Half || workload::startsWith(name, "f32_");
  if (!mode) call.reject(Key::ComputeType, "a compute type", "such as f32_r, f64_r or i32_r");
  if (profile <= Profile::Lite64) {
    neverApplies(call, Key::ComputeType, cat("hipBLASLt 6.4 matches no call with the compute type ", name),
                 "write f32_r, which stands for every mode of 32 bits");
  }
  return type == XFloat32 ? XFloat32 : Float;
}

Problem hipblasltRow(const Call& call, Profile profile) {
  // ROCm 6.4 has one name for both encodings of fp8.
  const auto type = [&](Key key, std::string_view name) {
    using enum DataType;
    const DataType named = typeIn(call, key, name);
    return profile > Profile::Lite64 ? named : named == Float8_fnuz ? Float8 : named == BFloat8_fnuz ? BFloat8 : named;
  };
  const DataType compute = computeTypeIn(call, profile);
  Problem p = packedFrom(call, type(Key::AType, "a_type"), type(Key::CType, "c_type"),
                         compute == DataType::XFloat32 ? DataType::Float : compute);
  if (compute == DataType::XFloat32) p.f32_xdl_math_op = compute;
  if (profile > Profile::Lite64) p.b_type = type(Key::BType, "b_type");
  return p;
}

OverrideRow rowFrom(const workload::Entry& entry, Profile profile) {
  const Call& call = entry.call;
  require(call, Key::Index, "solution_index");
  const Problem problem = isLite(profile) ? hipblasltRow(call, profile) : rocblasRow(call);
  if (entry.recorded->written <= 0) {
    neverApplies(call, Key::Index, cat(nameOf(entry.blas), " passes over an index of 0 or less"));
  }
  return {entry.line, problem, *entry.recorded->index(), std::string(entry.kernelName())};
}

}  // namespace

OverrideKey OverrideKey::of(const Problem& p, Profile profile) {
  OverrideKey key{.sizes = {p.m, p.n, p.k, p.batch},
                  .types = {p.a_type, p.c_type},
                  .flags = {p.trans_a != Transpose::N, p.trans_b != Transpose::N}};
  if (!isLite(profile)) {
    key.flags[2] = isSet(p.high_precision_accumulate);
    key.strides = {p.lda, p.ldb, p.ldc, p.stride_a, p.stride_b, p.stride_c};
    key.beta = p.beta;
    return key;
  }
  const bool later = profile > Profile::Lite64;
  key.types[2] = later && p.f32_xdl_math_op == DataType::XFloat32 ? DataType::XFloat32 : p.compute_type;
  if (later) key.types[3] = p.b_type;
  return key;
}

// Each selector reads the file for itself, so a pipe would be empty for the second.
OverrideFile readOverrideFile(const std::string& path, Profile profile) {
  struct stat status{};
  if (path == "-" || (::stat(path.c_str(), &status) == 0 && S_ISFIFO(status.st_mode))) {
    throw Error("bad-usage", "overrides cannot come from a pipe", "save them to a file", {.file = path});
  }
  return parseOverrideFile(path, frontend::File(path).readAll(), profile);
}

void checkOverrideLimits(const std::string& path, std::string_view contents) {
  workload::Lines lines = workload::Lines::of(contents);
  try {
    for (uint64_t rows = 0; const std::optional<std::string_view> line = lines.next();) {
      if (!workload::isBlank(workload::trimmed(*line))) limits::check(++rows, kMostRows, "rows in an override file");
    }
  } catch (const Error& error) {
    throw error.at({.file = path, .line = lines.number()});
  }
}

OverrideFile parseOverrideFile(const std::string& path, std::string_view contents, Profile profile) try {
  checkOverrideLimits(path, contents);
  using workload::Format;
  const Format wanted = isLite(profile) ? Format::HipblasltOverride : Format::RocblasOverride;
  workload::Reading reading{.options = {.profile = profile}, .lines = workload::Lines::of(contents)};
  workload::Entry& entry = reading.entry;
  entry.blas = *blasOf(wanted);
  workload::TableReader table;
  OverrideFile file{path, std::string(contents)};
  bool hasOwn = false, hasOther = false, hasOtherBlas = false;

  while (const std::optional<std::string_view> line = reading.lines.next()) {
    reading.begin(reading.lines.number(), *line);
    const std::string_view text = workload::trimmed(*line);
    if (workload::isBlank(text) || workload::gitVersionIn(reading, text)) continue;
    try {
      const Verdict verdict = table.read(reading, *line);
      hasOther |= verdict == Verdict::Unknown || (verdict == Verdict::Call && entry.format != wanted);
      if (verdict != Verdict::Call) continue;
      if (entry.format == wanted) {
        hasOwn = true;
        file.rows.push_back(rowFrom(entry, profile));
        continue;
      }
      hasOtherBlas |= entry.format == Format::HipblasltOverride || entry.format == Format::RocblasOverride;
      file.skipped.emplace_back("override-unreadable", cat("this is not one of ", nameOf(entry.blas), "'s rows"), "",
                                Place{.file = path, .line = entry.line});
    } catch (const Error& error) {
      hasOwn = true;
      file.skipped.emplace_back(error.code().starts_with("override-") ? error.code() : "override-unreadable",
                                error.message(), error.help(),
                                Place{path, entry.line, error.place().column, std::string(*line)});
    }
  }
  if (hasOther && !hasOwn) {
    throw Error("not-overrides", cat("it holds no override row for ", nameOf(entry.blas), ", whose library this is"),
                hasOtherBlas ? "its rows are for the other BLAS library"
                             : "`predjit select --format override` writes a file of the right form");
  }
  return file;
} catch (const Error& error) {
  throw error.at({.file = path});
}

}  // namespace predjit::runtime
