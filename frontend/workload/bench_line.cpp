// `rocblas-bench` and `hipblaslt-bench` command lines, as logs and scripts hold them.
#include "frontend/workload/formats.hpp"
#include "frontend/workload/text.hpp"
#include "ir/limits.hpp"

namespace predjit::workload {
namespace {

struct Command {
  Format format;
  std::string_view before, arguments;
};

std::string_view nextWord(std::string_view& text) {
  const char* start = std::ranges::find_if_not(text, isSpace);
  const char* end = std::find_if(start, text.end(), isSpace);
  text = {end, text.end()};
  return {start, end};
}

bool isFlag(std::string_view word) {
  if (word.size() < 2 || word[0] != '-') return false;
  return word[1] == '-' || (isLetter(word[1]) && !is(word, "-inf") && !is(word, "-nan"));
}

// What a shell would not pass on to the command, or the rest of a code that ends a colour.
bool endsCommand(std::string_view word) {
  const char c = word[0];
  const bool redirects = isDigit(c) && word.size() > 1 && word[1] == '>';
  return redirects || c == '|' || c == '&' || c == ';' || c == '#' || c == '<' || c == '>' || c == '`' ||
         (c == '[' && word.ends_with('m'));
}

std::optional<Command> commandIn(std::string_view line) {
  for (size_t dash = line.find('-'); dash != kNowhere; dash = line.find('-', dash + 1)) {
    std::string_view before = line.substr(0, dash), after = line.substr(dash);
    if (!dropPrefix(after, "-bench")) continue;
    const bool rocblas = dropSuffix(before, "rocblas");
    if (!rocblas && !dropSuffix(before, "hipblaslt")) continue;
    dropPrefix(after, ".exe");
    dropPrefix(after, "\"");
    // Messages name the tools too. The start of a word shows a flag, and a line may be all one word.
    std::string_view rest = std::string_view(std::ranges::find_if_not(after, isSpace), after.end()).substr(0, 8);
    if (const std::string_view first = nextWord(rest); !isFlag(first) && first != "\\") continue;
    return Command{rocblas ? Format::RocblasBench : Format::HipblasltBench, before, after};
  }
  return std::nullopt;
}

// The count that `uniq -c` puts first, with at most the tool's folder after it.
std::string_view countBefore(std::string_view before) {
  const std::string_view count = nextWord(before);
  if (before.empty() || !numberIn<uint64_t>(count)) return {};
  const std::string_view folder = nextWord(before);
  return before.empty() && (folder.empty() || folder.ends_with('/')) ? count : std::string_view();
}

void joinContinued(Lines& lines, std::string_view line, std::string& joined) {
  joined = line;
  while (joined.ends_with('\\')) {
    joined.back() = ' ';
    joined += trimmed(lines.next().value_or(""));
    limits::check(joined.size(), limits::kLineBytes, "bytes in a command");
  }
}

void take(Reading& reading, Key key, std::string_view flag, std::string_view value) {
  Call& call = reading.entry.call;
  if (value.empty() && isSwitch(key)) value = "1";
  // hipBLASLt logs a type that it has no name for as nothing.
  const bool isType = (key >= Key::Type && key <= Key::ComputeType) || key == Key::BiasType || key == Key::AuxType;
  if (value.empty() && !isType && key != Key::Ignored && key != Key::Activation) {
    throw Error("bad-syntax", cat(flag, " has no value"), "is the line cut short?",
                {.column = static_cast<uint64_t>(flag.data() - reading.entry.text.data()) + 1});
  }
  if (key <= Key::StrideD) reading.memberValues.emplace_back(key, value);
  call.set(key, unquoted(value));
}

void readArguments(Reading& reading, std::string_view rest) {
  for (std::string_view word = nextWord(rest); !word.empty() && !endsCommand(word);) {
    if (!isFlag(word)) {
      // Threads may log two calls on a line.
      const std::string_view tail(word.begin(), rest.end());
      if (commandIn(tail) && reading.lines.offsetOf(tail)) return reading.lines.unread(tail);
      throw Error("bad-syntax", cat("expected a flag, found '", word.substr(0, 80), "'"),
                  "if other output has run into the line, remove it",
                  {.column = static_cast<uint64_t>(word.data() - reading.entry.text.data()) + 1});
    }
    std::string_view flag(word.begin(), std::ranges::find(word, '='));
    std::string_view value = word.substr(std::min(flag.size() + 1, word.size()));
    if (value.empty() && flag.size() > 2 && isDigit(flag[2]) && flag[1] != '-') {  // -m128
      value = flag.substr(2);
      flag = flag.substr(0, 2);
    }
    const Key key = reading.key(flag, "flag");
    word = nextWord(rest);
    if (value.empty() && !word.empty() && !isFlag(word) && !endsCommand(word) && !endsWith(word, "-bench")) {
      value = std::exchange(word, nextWord(rest));
    }
    if (value.ends_with(';') || value.ends_with('`')) {
      value.remove_suffix(1);
      word = {};
    }
    take(reading, key, flag, value);
  }
}

void supplyToolDefaults(Call& call, bool rocblas) {
  for (const Key key : {Key::M, Key::N, Key::K}) call.supply(key, "128");
  for (const Key key : {Key::TransA, Key::TransB}) call.supply(key, "N");
  call.supply(Key::Type, rocblas ? "f32_r" : "f16_r");
  if (!rocblas) return call.supply(Key::ComputeType, "f32_r");
  call.supply(Key::Function, "gemm");
  call.supply(Key::ComputeType, call.text(Key::Type));
  for (const Key key : {Key::Lda, Key::Ldb, Key::Ldc}) call.supply(key, "128");
  for (const Key key : {Key::StrideA, Key::StrideB}) call.supply(key, "16384");
}

}  // namespace

Verdict readBenchLine(Reading& reading, std::string_view line, std::string& joined) {
  std::optional<Command> command = commandIn(line);
  if (!command) return Verdict::Unknown;
  Entry& entry = reading.entry;
  if (line.ends_with('\\')) {
    entry.text = {};  // Reading on may move it.
    joinContinued(reading.lines, line, joined);
    reading.begin(entry.line, joined);
    command = commandIn(joined);
    if (!command) return Verdict::Other;
  }
  const bool rocblas = command->format == Format::RocblasBench;
  Call& call = entry.call;
  entry.format = command->format;
  const auto isOtherFunction = [&] {
    return rocblas && call.has(Key::Function) && !rocblasName(call.text(Key::Function));
  };
  try {
    readArguments(reading, command->arguments);
  } catch (const Error&) {
    if (!isOtherFunction()) throw;
  }
  // Such as `-f axpy`, `--version` or `--yaml FILE`.
  if (isOtherFunction() || (reading.memberValues.empty() && !call.has(Key::Function) && !call.has(Key::Type))) {
    return Verdict::Other;
  }
  supplyToolDefaults(call, rocblas);
  if (const std::string_view count = countBefore(command->before); !count.empty()) call.set(Key::Calls, count);
  reading.recordIndex(blasOf(entry.format));
  return Verdict::Call;
}

}  // namespace predjit::workload
