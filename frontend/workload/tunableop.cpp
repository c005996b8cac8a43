// PyTorch TunableOp's files: `Validator` lines, then an operation, its sizes and, once tuned, the pick and its time.
#include "frontend/workload/formats.hpp"
#include "frontend/workload/text.hpp"
#include "ir/strings.hpp"

namespace predjit::workload {
namespace {

// Removes the first type from names joined by `_`. A name such as Float8_e4m3fn has one of its own.
std::string_view nextType(std::string_view& text) {
  const char* start = text.data();
  std::string_view last = cut(text, '_');
  const bool twoParts = is(last, "float8") || is(last, "float4");
  if (twoParts) last = cut(text, '_');
  if (twoParts && startsWith(text, "x2")) last = cut(text, '_');
  return {start, last.end()};
}

// `Half_TN`, or for a scaled GEMM the types of A, B and the result.
void readTypes(Call& call, std::string_view text) {
  text = text.substr(0, text.rfind('_'));
  const std::string_view first = nextType(text);
  if (is(first, "tf32")) {
    call.set(Key::Type, "f32");
    call.set(Key::ComputeType, first);
  } else if (text.empty()) {
    call.set(call.has(Key::Scale) ? Key::InType : Key::Type, first);
  } else {
    call.set(Key::AType, first);
    call.set(Key::BType, nextType(text));
    call.set(Key::OutType, text);
  }
}

// `tn_M_N_K`, then any of `_B_batch`, `_ld_a_b_c`, `_rw_0|1` and `_bias_Type`.
void readSizes(Call& call, std::string_view text) {
  const auto take = [&](std::initializer_list<Key> keys) {
    for (const Key key : keys) {
      if (text.empty())
        throw Error("bad-syntax", "the sizes are incomplete", "expected such as tn_64_8_32_ld_32_32_64");
      call.set(key, cut(text, '_'));
    }
  };
  take({Key::Transposes, Key::M, Key::N, Key::K});
  while (!text.empty()) {
    take({Key::Ignored});
    const std::string_view label = call.text(Key::Ignored);
    if (is(label, "b")) {
      take({Key::Batch});
    } else if (is(label, "ld")) {
      take({Key::Lda, Key::Ldb, Key::Ldc});
    } else if (is(label, "rw")) {
      take({Key::Ignored});
      call.set(Key::Scale, call.yes(Key::Ignored) ? "vector" : "scalar");
    } else if (is(label, "bias")) {
      call.set(Key::BiasType, nextType(text));
      if (call.type(Key::BiasType) != DataType::None) call.set(Key::Bias, "1");
    } else {
      call.reject(Key::Ignored, "B, ld, rw or bias");
    }
  }
}

}  // namespace

void TunableOpReader::readValidator(std::string_view name, std::string_view value) {
  if (is(name, "gcn_arch_name")) arch_ = value;
  if (is(name, "rocblas_version")) rocblasNumbersHipblaslt_ = numberIn<int>(cut(value, '.')).value_or(0) >= 5;
}

void TunableOpReader::readPick(Reading& reading, std::string_view pick) const {
  const bool rocblas = startsWith(pick, "gemm_rocblas_");
  if (!rocblas && !startsWith(pick, "gemm_hipblaslt_")) return;
  const std::string_view index = pick.substr(pick.rfind('_') + 1);
  reading.entry.call.set(Key::Index, index);
  // Later rocBLAS negates its own indices, and passes positive ones on to hipBLASLt.
  const bool passedOn = rocblasNumbersHipblaslt_ && !index.starts_with('-');
  reading.recordIndex(rocblas && !passedOn ? Blas::Rocblas : Blas::Hipblaslt);
}

Verdict TunableOpReader::read(Reading& reading, std::string_view line) {
  const std::string_view start = line.substr(line.starts_with('"') ? 1 : 0);
  const bool validator = startsWith(start, "validator");
  if (!validator && !startsWith(start, "gemm") && !startsWith(start, "scaledgemm")) return Verdict::Unknown;
  splitCells(line, separatorIn(line), cells_);
  if (validator) {
    if (cells_.size() < 3) return Verdict::Unknown;
    readValidator(cells_[1], cells_[2]);
    return Verdict::Structure;
  }

  std::string_view types = cells_[0];
  const std::string_view operation = cut(types, '_');
  if (!endsWith(operation, "tunableop") || types.find(' ') != kNowhere) return Verdict::Unknown;
  Call& call = reading.entry.call;
  reading.entry.format = Format::TunableOp;
  if (startsWith(operation, "gemmandbias")) call.set(Key::Bias, "1");
  if (startsWith(operation, "gemmstridedbatched")) call.set(Key::Function, "gemm_strided_batched_ex");
  if (startsWith(operation, "scaledgemm")) call.set(Key::Scale, "scalar");
  readTypes(call, types);
  readSizes(call, cells_.size() > 1 ? cells_[1] : "");
  call.set(Key::Arch, arch_);
  if (cells_.size() > 2) readPick(reading, cells_[2]);
  return Verdict::Call;
}

}  // namespace predjit::workload
