// predjit bench: how long loading and each kind of query take. It measures what clients of upstream's host library
// do, at the same points and on the same samples of the cases, so that the two can be divided.
#include <fstream>

#include "ir/strings.hpp"
#include "tools/output.hpp"
#include "tools/subcommands.hpp"
#include "tools/timing.hpp"
#include "tools/workload_options.hpp"

namespace predjit::tools {
namespace {

// A figure of /proc/self/status, in megabytes.
double memory(std::string_view name) {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(name)) return rounded(std::stod(line.substr(name.size() + 1)) / 1024);
  }
  return 0;
}

struct Case {
  const Selector* selector;
  Problem problem;
};

class Bench {
 public:
  void declare(const Command& command) {
    command.required("library", library_, "A master file, its folder, or a bundle");
    workload_.declare(command);
    command.choice("--format", format_, {"table", "json"}, "How to print the figures");
    settings_.declareEngine(command);
    settings_.declare(command);
  }

  int run() {
    settings_.verifiesBundles = false;  // What is timed is how a dispatcher opens one.
    Session session(library_, settings_);
    const auto start = Clock::now();
    const Library& library = session.library();
    const double opening = nanosecondsSince(start);

    std::vector<Case> cases;
    Entries entries(workload_, session);
    entries.printsAtEnd();
    while (const workload::Entry* entry = entries.next()) {
      if (cases.empty()) timeLoading(library, opening, *entry);
      cases.push_back({&entries.selector(), entry->problem()});
    }
    if (cases.empty()) throw Error("no-problems", "there is nothing to time", "", {.file = entries.workload().name()});
    lite_ = library.isTensileLite();
    found_.resize(1 << 17);
    timeQueries(cases);
    add("warm_rss_mb", memory("VmRSS"));
    noteFallback(session);
    report();
    return kDone;
  }

 private:
  void add(const char* key, Value value) { figures_.emplace_back(key, std::move(value)); }

  // The clock stood still while the first case was read, which needs the open library. No other case is in memory yet.
  void timeLoading(const Library& library, double opening, const workload::Entry& first) {
    const auto start = Clock::now();
    const auto milliseconds = [&] { return std::round((opening + nanosecondsSince(start)) / 1e3) / 1e3; };
    const Selector selector(library, first.device, settings_.options);
    add("load_ms", milliseconds());
    keep(selector.pick(first.problem()).index);
    add("first_select_ms", milliseconds());
    library.loadAll();
    add("load_all_ms", milliseconds());
    add("peak_rss_mb", memory("VmHWM"));
  }

  static std::vector<Case> everyNth(const std::vector<Case>& cases, size_t step) {
    std::vector<Case> sample;
    for (size_t i = 0; i < cases.size(); i += step) sample.push_back(cases[i]);
    return sample;
  }

  template <class Ask>
  Value timed(const std::vector<Case>& cases, Query query, Ask ask) {
    for (const auto& [selector, problem] : cases) selector->warmUp(query, {&problem, 1});
    return distributionOf(cases.size(), lite_, [&](size_t i) { return ask(*cases[i].selector, cases[i].problem); });
  }

  void timeQueries(const std::vector<Case>& cases) {
    const auto top = [&](size_t count) {
      return timed(cases, Query::Top,
                   [out = std::span(found_).first(count)](const Selector& selector, const Problem& problem) {
                     return selector.top(problem, out);
                   });
    };
    add("best", timed(cases, Query::Best,
                      [](const Selector& selector, const Problem& problem) { return selector.best(problem).index; }));
    if (lite_) add("top1", top(1));
    add("top8", lite_ ? top(8) : Value());
    add("all", timed(everyNth(cases, lite_ ? 10 : 20), Query::All,
                     [&](const Selector& selector, const Problem& problem) { return selector.all(problem, found_); }));
    add("predicate_ns", timePredicates(everyNth(cases, lite_ ? 4 : 20), lite_ ? 16 : 32));
    add("problem_build_ns", meanOf(cases.size(), [&](size_t i) {
          const Problem& p = cases[i].problem;
          return packedProblem(p.trans_a, p.trans_b, p.m, p.n, p.k, p.a_type, p.d_type, p.compute_type).lda;
        }));
    add("clock_ns", distributionOf(cases.size(), false, [](size_t i) { return i; }).at("p50"));
  }

  // Each problem against some of the solutions of its GEMM type.
  Value timePredicates(const std::vector<Case>& cases, size_t each) {
    std::vector<std::pair<Acceptor, const Problem*>> pairs[2];
    for (const auto& [selector, problem] : cases) {
      const size_t count = std::min(selector->allOfType(problem, found_), found_.size());
      for (size_t i = 0; i < count; i += count / each + 1) {
        const Acceptor accepts = selector->acceptor(found_[i]);
        pairs[accepts(problem) ? 1 : 0].emplace_back(accepts, &problem);
      }
    }
    const auto mean = [](const auto& some) {
      return meanOf(some.size(), [&](size_t i) { return some[i].first(*some[i].second); });
    };
    return Value::Map{{"passing", mean(pairs[1])}, {"failing", mean(pairs[0])}};
  }

  void report() const {
    if (format_ == "json") return print(Value(figures_).json() + '\n');
    for (const auto& [key, value] : figures_) {
      std::string text = value.isMap() ? "" : value.text();
      for (const auto& [part, time] : value.isMap() ? value.asMap() : Value::Map())
        text += cat(text.empty() ? "" : ", ", part, ' ', time.text(), " ns");
      if (!value.isNull()) print(cat(key, std::string(18 - key.size(), ' '), text, '\n'));
    }
  }

  std::string library_, format_ = "table";
  WorkloadOptions workload_;
  Settings settings_;
  bool lite_ = false;
  std::vector<Solution> found_;
  Value::Map figures_;
};

}  // namespace

void addBench(const Command& root) {
  const auto self = std::make_shared<Bench>();
  const Command command = root.subcommand("bench", "Time loading and each kind of query on a library");
  self->declare(command);
  command.action([self] { return self->run(); });
}

}  // namespace predjit::tools
