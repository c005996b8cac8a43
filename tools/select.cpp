// predjit select: the solutions for each problem of a workload.
#include "frontend/format/document.hpp"
#include "frontend/gemm/device.hpp"
#include "frontend/gemm/problem_builder.hpp"
#include "ir/strings.hpp"
#include "tools/output.hpp"
#include "tools/session.hpp"
#include "tools/subcommands.hpp"

namespace predjit::tools {
namespace {

struct Select {
  std::string library, workload, format = "table", query;
  uint64_t count = 0;
  Settings settings;

  // Without --query it is the one that the BLAS library makes.
  [[nodiscard]] Query queryFor(const Selector& selector, bool grouped) const {
    if (query == "all-gemm-type") return grouped ? Query::GroupAllOfType : Query::AllOfType;
    if (grouped && query == "all")
      throw Error("bad-usage", "a grouped problem has no query 'all'", "use top or all-gemm-type");
    if (grouped) return Query::GroupTop;
    return query == "all"                 ? Query::All
           : query == "best"              ? Query::Best
           : query == "top" || count != 0 ? Query::Top
                                          : selector.pickQuery();
  }

  int run() {
    Session session(library, settings);
    std::vector<Solution> found;
    frontend::forEachJsonLine(
        workload, frontend::File(workload == "-" ? "/dev/stdin" : workload).readAll(), [&](const Value& line) {
          const Value *hardware = line.find("hardware"), *group = line.find("problems");
          const Selector& selector = session.selector(
              hardware != nullptr ? frontend::deviceFrom(*hardware, settings.device()) : settings.device());
          std::vector<Problem> problems;
          for (const Value& fields : group != nullptr ? group->asList() : Value::List{line.at("problem")})
            problems.push_back(frontend::problemFrom(fields));
          const Query kind = queryFor(selector, group != nullptr);
          found.resize(lists(kind) ? 4096 : query == "best" ? 1 : count != 0 ? count : query == "top" ? 8 : 1);
          for (size_t room = 0; room < found.size();) {
            room = found.size();
            found.resize(selector.query(kind, problems, found));
          }
          Value::List indices, workspaces;
          for (const Solution solution : found) {
            indices.emplace_back(solution.index);
            if (kind == Query::GroupTop) workspaces.emplace_back(selector.groupWorkspace(solution, problems));
          }
          Value::Map answer{{"solutions", indices}};
          if (kind == Query::GroupTop) answer.emplace_back("workspace", workspaces);
          print((format == "jsonl" ? Value(answer).json() : Value(indices).text()) + '\n');
        });
    session.noteFallback();
    return kDone;
  }
};

}  // namespace

void addSelect(const Command& root) {
  const auto self = std::make_shared<Select>();
  const Command command = root.subcommand("select", "Pick the solutions for each problem of a workload");
  command.required("library", self->library, "A master file, its folder, or a bundle");
  command.required("workload", self->workload, "A case file, or - for standard input");
  command.choice("--query", self->query, {"best", "top", "all", "all-gemm-type"},
                 "By default, the query that the BLAS library makes");
  command.number("--count", self->count, 1, 1 << 20, "How many solutions the top query asks for; 8 by default");
  command.choice("--format", self->format, {"table", "jsonl"}, "How to print the answers");
  self->settings.declareEngine(command);
  self->settings.declare(command);
  command.action([self] { return self->run(); });
}

}  // namespace predjit::tools
