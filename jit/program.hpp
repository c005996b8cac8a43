// What the runtime asks the JIT module to compile, and what it gets back. This header has no LLVM in it.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "ir/pool.hpp"

namespace predjit::jit {

/// Every compiled function has this type. Its expressions read Space::Record from `data`.
using Entry = uint64_t (*)(const void* subject, const void* context, const void* data, void* out);

/// Returns the bits of one expression.
struct Single {
  ir::ExprId expr;
  bool operator==(const Single&) const = default;
};

/// Returns whether every window, and then `rest`, holds. A window checks 32 bytes of the subject at once, against
/// arrays of constants with an element for each lane. Where those are 0, the lane passes.
struct Test {
  enum class Form : uint32_t {
    Bytes,  ///< `(x & a) - b <= c` for each byte. The arrays are as far past the record as its first uint32_t says.
    Sizes,  ///< `(x & a) == 0 && x >= b` for each uint64_t. The arrays are of uint16_t, in the record.
    Spans,  ///< `x * a + b < kSpanLimit`, likewise.
  };
  struct Window {
    Form form;
    uint32_t subject, constants;  ///< Offsets.
    bool operator==(const Window&) const = default;
  };
  static constexpr uint32_t kWindowBytes = 32, kWords = kWindowBytes / 8;
  static constexpr uint64_t kSpanLimit = uint64_t{1} << 32;
  std::vector<Window> windows;
  ir::ExprId rest;
  bool operator==(const Test&) const = default;
};

/// Stores the bits of each expression, as uint64_t.
struct Several {
  std::vector<ir::ExprId> exprs;
  bool operator==(const Several&) const = default;
};

/// `subject` is an array, and `data` points to its length, a uint64_t. Stores the expression's value for each: a
/// bool, an integer of 64 bits, a float or a double.
struct Batch {
  ir::ExprId expr;
  bool operator==(const Batch&) const = default;
};

/// Finds the routes that every lookup and every test lets through, as a set of `words` uint64_t, at most 64. It
/// returns the set if that is one word. Otherwise it stores the set, and returns a bit for each word that is not 0.
struct Router {
  /// Lets through the set at position min(value, last) of an array of sets, which is at `offset` in `data`.
  struct Lookup {
    ir::ExprId value;
    uint32_t last, offset;
    bool operator==(const Lookup&) const = default;
  };
  /// For a set of one word: lets everything through if it holds, and otherwise only `others`.
  struct Test {
    ir::ExprId expr;
    uint64_t others;
    bool operator==(const Test&) const = default;
  };
  static constexpr uint32_t kWordsInPart = 4;  ///< More than two words must be a multiple of this.
  uint32_t words = 0;
  std::vector<Lookup> lookups{};
  std::vector<Test> tests{};
  bool operator==(const Router&) const = default;
};

/// Stores a bit for each of many tests, set if it fails, as `words` uint64_t. Bits that no test has are unspecified.
struct Sieve {
  /// `count` tests that differ only in constants. For the i-th, a Record field is element i of an array that starts
  /// at the field's offset. If there are several, `firstBit` and the arrays' lengths are multiples of kPadding.
  struct Family {
    ir::ExprId expr;
    uint32_t count, firstBit;
    bool operator==(const Family&) const = default;
  };
  static constexpr uint32_t kPadding = 8;
  uint32_t words = 0;
  std::vector<Family> families{};
  bool operator==(const Sieve&) const = default;
};

struct Function {
  std::string name;  ///< For people. Unique in its program.
  std::variant<Single, Test, Several, Batch, Router, Sieve> body;
};

struct Program {
  std::shared_ptr<const ir::Pool> pool{};
  std::vector<Function> functions{};
};

/// The instructions that code may use: on x86-64 the levels of its ABI, and elsewhere always the baseline.
enum class Cpu : uint32_t { Baseline = 1, Avx2 = 3, Avx512 = 4 };

enum class Output : uint32_t {
  Image,       ///< Machine code and its constants, which run at any address aligned to 64 and refer to nothing else.
  Debuggable,  ///< The same, but left where it was linked, for good, and announced to a debugger.
  LlvmIr,
  Assembly,
};

struct Result {
  std::string error{};  ///< Empty on success.
  std::string bytes{};
  std::vector<uint32_t> entries{};  ///< Each function's offset in the image.
  const void* address = nullptr;    ///< Of a Debuggable image.
};

/// The module's one export returns this. Both sides must be of one release, as they share C++ types.
struct Api {
  const char* release;
  /// One call at a time. It never throws.
  void (*compile)(const Program& program, Cpu cpu, Output output, Result& result);
};
inline constexpr const char* kApiSymbol = "predjit_jit_api";

}  // namespace predjit::jit
