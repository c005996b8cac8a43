// A call as `{ key: value, ... }` on one line: a profile record, or rocBLAS's "No Tensile solution found" error.
//
// This is no job for a YAML parser: hipBLASLt writes pairs with neither key nor value, which parsers reject.
#include "frontend/workload/formats.hpp"
#include "frontend/workload/text.hpp"
#include "ir/strings.hpp"

namespace predjit::workload {
namespace {

// Up to the next comma that is not within a complex number such as "(1,0)".
std::string_view nextPair(std::string_view& text) {
  const size_t comma = text.find(',');
  const size_t open = text.substr(0, comma).find('(');
  const std::string_view pair = text.substr(0, open == kNowhere ? comma : text.find(',', text.find(')', open)));
  text.remove_prefix(std::min(pair.size() + 1, text.size()));
  return pair;
}

}  // namespace

void splitComplex(Call& call) {
  for (const auto& [real, imaginary] :
       {std::pair(Key::Alpha, Key::AlphaImaginary), std::pair(Key::Beta, Key::BetaImaginary)}) {
    std::string_view text = call.text(real);
    if (!dropPrefix(text, "(") || !dropSuffix(text, ")")) continue;
    call.set(real, trimmed(cut(text, text.find(',') != kNowhere ? ',' : ':')));
    call.set(imaginary, trimmed(text));
  }
}

Verdict readFlowMap(Reading& reading, std::string_view line) {
  const size_t close = line.rfind('}');
  const size_t open = line.rfind('{', close == kNowhere || line.find('{', close) != kNowhere ? kNowhere : close);
  if (open == kNowhere) return Verdict::Unknown;
  const bool closed = close != kNowhere && close > open;

  Entry& entry = reading.entry;
  Call& call = entry.call;
  for (std::string_view rest = line.substr(open + 1, closed ? close - open - 1 : kNowhere); !rest.empty();) {
    std::string_view value = nextPair(rest);
    const std::string_view name = unquoted(trimmed(cut(value, ':')));
    if (!name.empty()) call.set(reading.key(name, "key"), unquoted(trimmed(value)));
  }

  const std::string_view before = trimmed(line.substr(0, open)), function = call.text(Key::Function);
  const bool isError = find(before, "tensile solution found") != kNowhere;
  const bool isMatmul = is(function, "matmul"), isGemm = rocblasName(function).has_value();
  // The application may print maps of its own.
  const bool isShape = function.empty() && (before.empty() || before == "-") && call.named(Key::M) &&
                       call.named(Key::N) && call.named(Key::K);
  if (!isError && !isMatmul && !isGemm && !isShape) {
    reading.unknownNames.clear();
    call.reset(entry.text);
    return Verdict::Unknown;
  }
  if (!closed) throw Error("bad-syntax", "the record has no closing }", "it must be whole, and on one line");

  entry.format = isError    ? Format::RocblasError
                 : isMatmul ? Format::HipblasltProfile
                 : isGemm   ? Format::RocblasProfile
                            : Format::Table;
  splitComplex(call);
  reading.recordIndex(blasOf(entry.format));
  return Verdict::Call;
}

}  // namespace predjit::workload
