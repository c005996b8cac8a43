#include "analysis/overrides/remap.hpp"

#include <algorithm>

#include "analysis/diff/catalog.hpp"
#include "analysis/diff/diff.hpp"
#include "frontend/workload/text.hpp"
#include "frontend/workload/workload.hpp"
#include "predjit/blas.hpp"
#include "runtime/override_file.hpp"
#include "runtime/store.hpp"

namespace predjit::analysis {
namespace {

using workload::Entry;
using workload::Format;
using Outcome = RemappedRow::Outcome;

struct Edit {
  uint64_t begin, end;
  std::string text;
};

class Remapper {
 public:
  Remapper(const Library& before, const Library& after, const RemapOptions& options, const Progress& progress)
      : before_(before), after_(after), options_(options), progress_(progress) {
    options_.options.overrides = "";
    options_.options.engine = Engine::Interpreter;
  }

  RemappedRow map(const Entry& entry) {
    const workload::RecordedIndex& recorded = *entry.recorded;
    RemappedRow row{Outcome::Unmapped, entry.line, recorded.written, recorded.written};
    const auto ending = [&](Outcome outcome, std::string reason) {
      row.outcome = outcome;
      row.reason = std::move(reason);
      return row;
    };
    if (recorded.blas() != entry.blas) {
      return ending(Outcome::OtherLibrary, cat("it is one of ", nameOf(recorded.blas()), "'s numbers"));
    }
    if (recorded.begin == recorded.end) return ending(Outcome::Unmapped, "its index has no one place in the file");

    // A name in the file is surer than the number, which may be of yet another build.
    const Solution old = before_.find(*recorded.index());
    const std::string_view written = entry.kernelName();
    const bool agrees =
        old && (written.empty() || written == before_.info(old).name || written == before_.info(old).kernelName);
    row.name = agrees ? kernelNameOf(before_, old) : written;
    if (row.name.empty()) return ending(Outcome::Unmapped, cat("the old library has no solution ", *recorded.index()));
    if (!catalog_) catalog_ = catalogOf(after_, progress_);
    const auto named = catalog_->find(row.name);
    if (named == catalog_->end()) return ending(Outcome::Unmapped, cat("the new library has no kernel ", row.name));

    const Solution now = choose(named->second, agrees ? old : Solution{}, entry);
    if (now.index == 0 && recorded.written != 0 && entry.format == Format::HipblasltOverride) {
      return ending(Outcome::Unmapped, cat(row.name, " now has the index 0, which hipBLASLt passes over"));
    }
    row.after = encodeIndex(now.index, recorded.encoding);
    if (accepts(now, entry) == false) return ending(Outcome::Rejected, cat(row.name, " rejects the row's problem"));
    return ending(Outcome::Mapped, "");
  }

 private:
  // Nothing if the device is not known.
  std::optional<bool> accepts(Solution solution, const Entry& entry) {
    if (entry.device.arch.empty() || entry.device.cu_count == 0) return std::nullopt;
    const Selector& selector =
        selectors_.try_emplace(entry.device, after_, entry.device, options_.options).first->second;
    Problem problem = entry.problem();
    return selector.accepts(solution, problem) || (fallBackToFloat(problem) && selector.accepts(solution, problem));
  }

  // Solutions of one name differ in the device and the problems that they are for. The first of equals wins.
  Solution choose(const std::vector<Solution>& candidates, Solution old, const Entry& entry) {
    if (candidates.size() == 1) return candidates[0];
    const Value record = old ? before_.record(old) : Value::Map();
    return std::ranges::max(candidates, {}, [&](Solution each) {
      const Value other = after_.record(each);
      const auto same = [&](std::string_view key) {
        const Value *ours = record.find(key), *theirs = other.find(key);
        return ours != nullptr && theirs != nullptr && *ours == *theirs;
      };
      const bool usable = each.index != 0 || entry.format != Format::HipblasltOverride;
      return std::array{accepts(each, entry) == true,
                        same("hardwarePredicate"),
                        same("problemType"),
                        same("problemPredicate"),
                        usable,
                        old && after_.info(each).file == before_.info(old).file,
                        each.index == old.index};
    });
  }

  const Library &before_, &after_;
  RemapOptions options_;
  const Progress& progress_;
  std::optional<Catalog> catalog_;
  std::map<Device, Selector> selectors_;
};

// The line that holds the byte `at`, with its end.
Edit lineAround(std::string_view text, uint64_t at) {
  constexpr std::string_view kMark = "\xef\xbb\xbf";
  const size_t begin = text.find_last_of("\r\n", at) + 1;
  const size_t end = std::min(text.find_first_of("\r\n", at), text.size() - 1);
  return {begin == 0 && text.starts_with(kMark) ? kMark.size() : begin,
          end + (text.substr(end).starts_with("\r\n") ? 2 : 1), ""};
}

// Later hipBLASLt reads a header and the next line as a pair, so a header that is only this row's goes with it.
Edit removalOf(std::string_view text, const Entry& entry) {
  Edit row = lineAround(text, entry.recorded->begin);
  if (entry.format != Format::HipblasltOverride || row.begin < 3) return row;
  const auto isHeader = [&](const Edit& line) {
    return text.substr(line.begin, line.end - line.begin).find("transA") != std::string_view::npos;
  };
  const Edit above = lineAround(text, row.begin - 3);
  if (isHeader(above) && (row.end == text.size() || isHeader(lineAround(text, row.end)))) row.begin = above.begin;
  return row;
}

std::string applied(std::string_view text, std::vector<Edit> edits) {
  std::ranges::sort(edits, {}, &Edit::begin);
  std::string out;
  uint64_t at = 0;
  for (const Edit& edit : edits) {
    if (edit.begin < at) continue;  // A suite's entries share their lines.
    out.append(text.substr(at, edit.begin - at)).append(edit.text);
    at = edit.end;
  }
  return out.append(text.substr(at));
}

}  // namespace

void requireRevision(std::string_view revision) {
  if (std::ranges::any_of(revision, workload::isSpace)) throw Error("bad-usage", "a revision is one word");
}

Remapped remap(const Library& before, const Library& after, const std::string& name, std::string_view text,
               const RemapOptions& options, const Progress& progress) {
  if (before.isTensileLite() != after.isTensileLite()) {
    throw Error("wrong-library", "one library is rocBLAS's and the other hipBLASLt's",
                "give two builds of one of them");
  }
  requireRevision(options.gitVersion);
  runtime::checkOverrideLimits(name, text);
  workload::ReadOptions reading{.profile = after.store()->description().profile, .device = options.device};
  if (after.architectures().size() == 1) reading.defaultArch = after.architectures()[0];
  workload::Workload file = workload::Workload::ofText(name, text, reading);

  Remapper remapper(before, after, options, progress);
  Remapped result;
  std::vector<Edit> edits;
  bool isTunableOp = false, hasIndices = false;
  for (;;) {
    const Entry* entry = nullptr;
    try {
      entry = file.next();
    } catch (const Error& error) {
      if (error.code() == "limit" || error.place().line == 0) throw;
      result.rows.push_back({.outcome = Outcome::Unmapped, .line = error.place().line, .reason = error.message()});
      continue;
    }
    if (entry == nullptr) break;
    if (progress) progress(file.tally().bytes, text.size());
    isTunableOp |= entry->format == Format::TunableOp;
    hasIndices |= entry->recorded || isTunableOp;
    if (!entry->recorded || !entry->recorded->index()) continue;
    const RemappedRow& row = result.rows.emplace_back(remapper.map(*entry));
    const workload::RecordedIndex& recorded = *entry->recorded;
    if (row.after != row.before) edits.push_back({recorded.begin, recorded.end, cat(row.after)});
    if (row.outcome == Outcome::Unmapped && options.dropUnmapped && recorded.end != 0) {
      edits.push_back(removalOf(text, *entry));
    }
  }
  if (!hasIndices && result.rows.empty() && file.tally().entries + file.tally().otherLines != 0) {
    throw Error("not-overrides", "it holds no solution index", "give an override file or a TunableOp file",
                {.file = name});
  }

  if (const std::optional<workload::GitVersion>& version = file.gitVersion(); version && options.gitVersion.empty()) {
    result.notes.push_back(cat("the file still has the Git Version ", version->revision,
                               ", and hipBLASLt reads it only under that revision: give --git-version"));
  } else if (version) {
    edits.push_back({version->begin, version->end, options.gitVersion});
  } else if (!options.gitVersion.empty()) {
    result.notes.emplace_back("the file has no Git Version line to replace");
  }
  if (isTunableOp) {
    result.notes.emplace_back("PyTorch reads the file only if its Validator lines name the new build: edit them");
  }
  result.text = applied(text, std::move(edits));
  return result;
}

}  // namespace predjit::analysis
