// `select` for scripts: one line of CSV or JSON for each entry, in order, as soon as it is known.
#include <map>
#include <utility>

#include "frontend/gemm/device.hpp"
#include "frontend/workload/case_writer.hpp"
#include "frontend/workload/describe.hpp"
#include "ir/strings.hpp"
#include "tools/output.hpp"
#include "tools/picks.hpp"
#include "tools/text_table.hpp"
#include "tools/words.hpp"

namespace predjit::tools {
namespace {

// Reading a record takes far longer than selecting, so each is read once.
class LogicIndices {
 public:
  /// The solution's position in the logic file that it was built from, where the library says.
  const Value& of(const Library& library, Solution solution) {
    const auto [found, isNew] = known_.try_emplace({library.store().get(), solution});
    if (isNew) {
      const Value record = library.record(solution);
      const Value* index = record.isMap() ? record.find("libraryLogicIndex") : nullptr;
      if (index != nullptr && index->isInteger()) found->second = *index;
    }
    return found->second;
  }

 private:
  std::map<std::pair<const void*, Solution>, Value> known_;
};

class CsvReport final : public SelectReport {
 public:
  void add(const Question& question) override {
    start();
    if (picks_.many()) picks_.clear();
    Pick& pick = picks_.add(question);
    if (pick.text.empty()) pick.text = cellsOf(pick);
    line_.clear();
    append(line_, question.entry.calls);
    print(line_ += pick.text);
  }
  void finish() override { start(); }

 private:
  void start() {
    if (std::exchange(started_, true)) return;
    print(
        "calls,arch,cu_count,trans_a,trans_b,m,n,k,batch,lda,ldb,ldc,ldd,a_type,b_type,c_type,d_type,compute_type,with,"
        "group,index,solutions,match,key,name,kernel_name,logic_index,file\n");
  }

  std::string cellsOf(const Pick& pick) {
    const Problem& p = pick.problem;
    const Device& device = pick.selector->device();
    const std::string transposes = workload::transposesOf(p);
    std::string text;
    const auto add = [&](const auto&... cells) { ((text += ',', append(text, cells)), ...); };
    add(csvCell(frontend::baseArch(device.arch)), device.cu_count, transposes[0], transposes[1]);
    add(p.m, p.n, p.k, p.batch, p.lda, p.ldb, p.ldc, p.ldd);
    for (const DataType type : {p.a_type, p.b_type, p.c_type, p.d_type}) add(workload::benchName(type));
    add(workload::computeModeOf(p), workload::extrasOf(p), pick.members != 0 ? cat(pick.members) : "");
    add(hasPick(pick) ? cat(pick.solutions[0].index) : "", "");
    appendJoined(text, pick.solutions, " ", &Solution::index);
    add(nameOf(pick.match.kind), csvCell(keyText(pick.match)));
    if (!hasPick(pick)) return text + ",,,,\n";
    const Library& library = pick.selector->library();
    const SolutionInfo& info = library.info(pick.solutions[0]);
    const Value& logicIndex = logicIndices_.of(library, pick.solutions[0]);
    add(csvCell(info.name), csvCell(info.kernelName), logicIndex.isNull() ? "" : logicIndex.text(), csvCell(info.file));
    return text + '\n';
  }

  bool started_ = false;
  Picks picks_;
  LogicIndices logicIndices_;
  std::string line_;
};

// Leaves the object open.
void appendAnswer(std::string& out, std::span<const Solution> solutions, const std::vector<uint64_t>& workspaces,
                  Query query) {
  out += "{\"solutions\":[";
  appendJoined(out, solutions, ",", &Solution::index);
  if (query == Query::GroupTop) {
    out += "],\"workspace\":[";
    appendJoined(out, workspaces, ",");
  }
  out += ']';
}

void printObject(std::string& line, const workload::Entry& entry) {
  // A case is a question, not a record of calls.
  if (entry.format != workload::Format::Case || entry.calls != 1) append(line += ",\"calls\":", entry.calls);
  print(line += "}\n");
}

// The fast path: no trace, no names and no look-up of repeats, which would cost more than selecting.
class JsonLinesReport final : public SelectReport {
 public:
  void add(const Question& question) override {
    answer_.ask(question.selector, question.entry, question.query, question.count);
    line_.clear();
    appendAnswer(line_, answer_.solutions(), groupWorkspaces(question.selector, answer_), question.query);
    printObject(line_, question.entry);
  }

 private:
  Answer answer_;
  std::string line_;
};

class DetailedJsonLinesReport final : public SelectReport {
 public:
  void add(const Question& question) override {
    const workload::Entry& entry = question.entry;
    if (picks_.many()) picks_.clear();
    Pick& pick = picks_.add(question);
    if (pick.text.empty()) {
      appendAnswer(pick.text, pick.solutions, pick.workspaces, question.query);
      const std::string details = Value(detailsOf(pick, entry)).json();
      pick.text += cat(',', std::string_view(details).substr(1, details.size() - 2));
    }
    line_ = pick.text;
    append(line_ += ",\"line\":", entry.line);
    printObject(line_, entry);
  }

 private:
  Value::Map detailsOf(const Pick& pick, const workload::Entry& entry) {
    Value::Map details{{"match", nameOf(pick.match.kind)}};
    if (!pick.match.key.empty()) details.emplace_back("key", Value::List(pick.match.key.begin(), pick.match.key.end()));
    if (pick.match.overrideLine != 0) details.emplace_back("override_line", pick.match.overrideLine);
    if (pick.askedAsFloat) details.emplace_back("asked_as_float", true);
    if (hasPick(pick)) {
      const Library& library = pick.selector->library();
      const SolutionInfo& info = library.info(pick.solutions[0]);
      details.insert(details.end(), {{"name", info.name},
                                     {"kernel_name", info.kernelName},
                                     {"file", info.file},
                                     {"logic_index", logicIndices_.of(library, pick.solutions[0])}});
    }
    for (auto& part : workload::caseOf(entry.device, entry.problems, entry.grouped)) details.push_back(std::move(part));
    return details;
  }

  Picks picks_;
  LogicIndices logicIndices_;
  std::string line_;
};

}  // namespace

std::unique_ptr<SelectReport> csvReport() { return std::make_unique<CsvReport>(); }

std::unique_ptr<SelectReport> jsonLinesReport(bool details) {
  if (details) return std::make_unique<DetailedJsonLinesReport>();
  return std::make_unique<JsonLinesReport>();
}

}  // namespace predjit::tools
