// Users' text files: each input is read as a workload, as a command line, as an override file and as a baseline.
#include "frontend/workload/workload.hpp"

#include <iterator>
#include <sstream>

#include "analysis/check/baseline.hpp"
#include "frontend/workload/case_writer.hpp"
#include "frontend/workload/describe.hpp"
#include "ir/arithmetic.hpp"
#include "ir/strings.hpp"
#include "runtime/override_file.hpp"
#include "tests/fuzz/targets/mutate.hpp"
#include "tests/fuzz/targets/questions.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/random_ir.hpp"

namespace predjit::fuzz {
namespace {

using workload::Entry;
using workload::Workload;

// What `select --details` writes must read back as the same problem.
void checkCase(const Entry& entry, frontend::Profile profile) try {
  const std::string line = Value(workload::caseOf(typicalDevice(), entry.problems, entry.grouped)).json();
  Workload again = Workload::ofText("case", line, {.profile = profile});
  const Problem& read = again.next()->problem();
  for (const Field& field : problemSchema().fields()) {
    const auto bitsOf = [&](const Problem& problem) { return ir::loadField(&problem, field.storage, field.offset); };
    if (!test::sameValue(ir::typeOf(field.storage), bitsOf(read), bitsOf(entry.problem())))
      report(cat(field.name, " does not read back from ", line));
  }
} catch (const Error& error) {
  report(cat("its case does not read back: ", error.what()));
}

// Whether there was a problem in it. Reading goes on after an Error, as it does with --skip-bad-lines.
bool readEntries(Workload workload, std::string_view text, frontend::Profile profile) {
  constexpr int kMostEntries = 64;  // A short suite can stand for millions.
  bool found = false, ended = false;
  for (int step = 0; step < kMostEntries && !ended; ++step) {
    const Entry* entry = nullptr;
    ended = attemptToRead([&] { entry = workload.next(); }) && entry == nullptr;
    if (entry == nullptr) continue;
    if (entry->problems.empty()) report("an entry has no problem");
    if (const auto& index = entry->recorded) {
      if (index->begin > index->end || index->end > text.size()) report("an index lies outside the file");
      static_cast<void>(index->index());
    }
    static_cast<void>(
        cat(workload::describe(entry->problem()), workload::describe(entry->device), entry->text, entry->kernelName()));
    if (!std::exchange(found, true)) checkCase(*entry, profile);
  }
  return found;
}

bool runWorkload(std::string_view text) {
  using frontend::Profile;
  using workload::Key;
  bool found = false;
  const workload::ReadOptions filled{.profile = Profile::Lite102,
                                     .defaultArch = "gfx950",
                                     .arguments = {{Key::Type, "f8"}, {Key::Transposes, "TN"}},
                                     .rowMajor = true};
  for (const workload::ReadOptions& options : {{.profile = Profile::Tensile}, {.profile = Profile::Lite64}, filled}) {
    found |= readEntries(Workload::ofText("fuzz", text, options), text, options.profile);
    attemptToRead([&] { runtime::parseOverrideFile("fuzz", text, options.profile); });
  }
  if (text.starts_with('-')) {
    std::istringstream stream{std::string(text)};
    const std::vector<std::string> words(std::istream_iterator<std::string>(stream), {});
    attempt([&] { found |= Workload::ofCommand(words, filled).next() != nullptr; });
  }
  if (text.starts_with("{\"predjit_baseline")) {
    const test::Scratch scratch;
    found |= attemptToRead([&] { analysis::Baseline::read(scratch.write("baseline", text)); });
  }
  return found;
}

std::vector<std::string> workloadSeeds() { return contentsOf("tests/fuzz/seeds/workload"); }

}  // namespace

const Target kWorkloadTarget{"workload", runWorkload, workloadSeeds, mutateText};

}  // namespace predjit::fuzz
