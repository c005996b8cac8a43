#include "runtime/c/border.hpp"

#include <cxxabi.h>

#include <cstddef>

#include "ir/strings.hpp"
#include "runtime/flag.hpp"
#include "runtime/switches.hpp"

namespace predjit::c {
namespace {

static_assert(sizeof(predjit_solution) == sizeof(Solution) &&
              offsetof(predjit_solution, file) == offsetof(Solution, file));
static_assert(PREDJIT_QUERY_ACCEPTS == static_cast<int>(Query::Accepts) && PREDJIT_QUERY_ACCEPTS == kQueryCount - 1);
static_assert(PREDJIT_ENGINE_INTERPRETER == static_cast<int>(Engine::Interpreter));
static_assert(PREDJIT_ISA_AVX512 == static_cast<int>(Isa::Avx512));

// They point to literals, or into `kept`. Only a thread that has met an exception has a `kept` to destroy.
thread_local const char *lastCode = "", *lastMessage = "";

predjit_status record(predjit_status status, const char* code, const char* message) {
  lastCode = code;
  lastMessage = message;
  return status;
}

predjit_status outOfMemory() {
  return record(PREDJIT_OUT_OF_MEMORY, "out-of-memory", "error[out-of-memory]: out of memory");
}

predjit_status keep(predjit_status status, const Error& error) {
  thread_local std::optional<Error> kept;
  kept.emplace(error);
  return record(status, kept->code().c_str(), kept->what());
}

void setSwitch(Options& options, const predjit_switch& given) {
  const std::string_view name = needText(given.variable, "a switch's variable");
  std::vector<std::string_view> names;
  for (const runtime::Switch& each : runtime::switches()) {
    if (name == each.variable || (each.tensileVariable != nullptr && name == each.tensileVariable)) {
      options.*each.option = given.value;
      return;
    }
    names.emplace_back(each.variable);
  }
  throw Error("bad-argument", cat("no switch is named '", name, "'"), didYouMean(name, names));
}

}  // namespace

predjit_status recordException() try {
  try {
    throw;
  } catch (const Error& error) {
    return keep(error.code() == "bad-argument" ? PREDJIT_BAD_ARGUMENT : PREDJIT_BAD_INPUT, error);
  } catch (const std::bad_alloc&) {
    return outOfMemory();
  } catch (const std::exception& error) {
    return keep(PREDJIT_INTERNAL_ERROR, Error("internal", error.what()));
  }
} catch (const abi::__forced_unwind&) {
  throw;  // The thread is being cancelled, and to stop that would abort the process.
} catch (const std::bad_alloc&) {
  return outOfMemory();
} catch (...) {
  return record(PREDJIT_INTERNAL_ERROR, "internal", "error[internal]: an unknown exception");
}

void refuse(const char* name, const char* fault) { throw Error("bad-argument", cat(name, ' ', fault)); }

char* copyOf(std::string_view text) {
  char* copy = new char[text.size() + 1]{};
  text.copy(copy, text.size());
  return copy;
}

void checkStruct(const void* given, size_t size, size_t knownSize, const char* name) {
  constexpr size_t kLargestStruct = 4096;
  if (size <= sizeof size || size > kLargestStruct || size % alignof(size_t) != 0) {
    throw Error("bad-argument", cat(name, " has a struct_size of ", size), "start the struct from its _INIT macro");
  }
  const std::string_view bytes(static_cast<const char*>(given), size);
  if (bytes.find_first_not_of('\0', knownSize) != std::string_view::npos) {
    refuse(name, "sets a field that predjit " PREDJIT_VERSION " does not have");
  }
}

Device partialDeviceOf(const predjit_device* device) {
  const predjit_device in = readStruct(device, "device");
  return {orEmpty(in.arch), in.cu_count, in.is_apu,    in.chip_id,         in.xcc_count,
          in.lds_bytes,     in.l2_bytes, in.clock_khz, in.memory_clock_khz};
}

Device deviceOf(const predjit_device* device) {
  needText(readStruct(device, "device").arch, "the device's arch");
  return partialDeviceOf(device);
}

LibraryOptions libraryOptionsOf(const predjit_library_options* options) {
  if (options == nullptr) return {};
  const predjit_library_options in = readStruct(options, "options");
  return {.arch = orEmpty(in.arch), .profile = orEmpty(in.profile), .distance = orEmpty(in.distance)};
}

void setSwitches(Options& options, const predjit_switch* switches, size_t count) {
  for (const predjit_switch& each : arrayOf(switches, count, "switches")) setSwitch(options, each);
}

Options optionsOf(const predjit_options* options) {
  if (options == nullptr) return {};
  const predjit_options in = readStruct(options, "options");
  Options out{enumOf(in.engine, Engine::Interpreter, "engine"), enumOf(in.isa, Isa::Avx512, "isa"),
              runtime::isSet(in.symbols)};
  setSwitches(out, in.switches, in.switch_count);
  if (in.overrides != nullptr) out.overrides = in.overrides;
  if (in.ranker != nullptr) out.ranker = rankerOf(in.ranker);
  if (in.filter != nullptr) out.filter = filterOf(in.filter);
  return out;
}

void writeTiers(predjit_tiers* tiers, const Status& status) {
  predjit_tiers out{0, status.nativeParts, status.interpretedParts, status.compileNanoseconds, ""};
  writeText(out.reason, status.reason);
  writeStruct(tiers, out, "tiers");
}

predjit_status checkRoom(size_t found, size_t capacity) {
  if (found <= capacity) return PREDJIT_OK;
  return record(PREDJIT_NO_ROOM, "no-room",
                "error[no-room]: the solutions do not fit; the count says how much room is enough");
}

}  // namespace predjit::c

const char* predjit_last_error(void) { return predjit::c::lastMessage; }
const char* predjit_last_error_code(void) { return predjit::c::lastCode; }
const char* predjit_version(void) { return PREDJIT_VERSION; }
void predjit_string_free(char* string) { delete[] string; }
