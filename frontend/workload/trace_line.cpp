// rocBLAS's trace log: a function's name and its arguments, in order, between commas.
#include "frontend/workload/formats.hpp"
#include "frontend/workload/text.hpp"
#include "ir/strings.hpp"

namespace predjit::workload {
namespace {

class Arguments {
 public:
  Arguments(Call& call, std::string_view function, std::string_view text)
      : call_(call), function_(function), rest_(text) {}

  std::string_view next() {
    if (rest_.empty()) throw Error("bad-syntax", cat("too few arguments for ", function_), "is the line cut short?");
    // A complex number has a comma of its own.
    const size_t end = rest_.find(',', rest_.starts_with('(') ? rest_.find(')') : 0);
    const std::string_view argument = trimmed(rest_.substr(0, end));
    rest_.remove_prefix(end == kNowhere ? rest_.size() : end + 1);
    return argument;
  }
  void take(Key key) { call_.set(key, next()); }
  [[nodiscard]] bool done() const { return rest_.empty(); }

  /// Returns its address.
  std::string_view matrix(const RocblasName& name, Key type, Key ld, Key stride) {
    const std::string_view address = next();
    if (name.ex) take(type);
    take(ld);
    if (name.strided) take(stride);
    return address;
  }

 private:
  Call& call_;
  std::string_view function_, rest_;
};

}  // namespace

std::optional<RocblasName> rocblasName(std::string_view name) {
  RocblasName parts;
  dropPrefix(name, "rocblas_");
  dropSuffix(name, "_64");
  parts.ex = dropSuffix(name, "_ex") || dropSuffix(name, "_ex3");
  parts.batched = dropSuffix(name, "_batched");
  parts.strided = parts.batched && dropSuffix(name, "_strided");
  if (!dropSuffix(name, "gemm") || name.size() > 1 || (!name.empty() && !typeNamed(name))) return std::nullopt;
  parts.precision = name;
  return parts;
}

Verdict readTraceLine(Reading& reading, std::string_view line) {
  const size_t start = find(line, "rocblas_");
  if (start == kNowhere || line.find(',', start) == kNowhere) return Verdict::Unknown;
  std::string_view rest = line.substr(start);
  const std::string_view function = trimmed(cut(rest, ','));
  const std::optional<RocblasName> name = rocblasName(function);
  // A message may name the function too, but no transpose follows.
  if (!name || trimmed(rest.substr(0, rest.find(','))).size() != 1) return Verdict::Unknown;

  Call& call = reading.entry.call;
  reading.entry.format = Format::RocblasTrace;
  call.set(Key::Function, function);
  if (const std::string_view count = trimmed(line.substr(0, start)); numberIn<uint64_t>(count)) {
    call.set(Key::Calls, count);
  }
  Arguments arguments(call, function, rest);
  for (const Key key : {Key::TransA, Key::TransB, Key::M, Key::N, Key::K, Key::Alpha}) arguments.take(key);
  arguments.matrix(*name, Key::AType, Key::Lda, Key::StrideA);
  arguments.matrix(*name, Key::BType, Key::Ldb, Key::StrideB);
  arguments.take(Key::Beta);
  const std::string_view c = arguments.matrix(*name, Key::CType, Key::Ldc, Key::StrideC);
  if (name->ex) call.set(Key::InPlace, arguments.matrix(*name, Key::DType, Key::Ldd, Key::StrideD) == c ? "1" : "0");
  if (name->batched) arguments.take(Key::Batch);
  if (name->ex) {
    for (const Key key : {Key::ComputeType, Key::Ignored, Key::Index, Key::Flags}) arguments.take(key);
  }
  // Old releases end here.
  if (!arguments.done()) arguments.take(Key::AtomicsMode);
  splitComplex(call);
  reading.recordIndex(Blas::Rocblas);
  return Verdict::Call;
}

}  // namespace predjit::workload
