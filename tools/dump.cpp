// predjit dump: a library file or some predicates, at one stage of compiling.
#include <algorithm>
#include <filesystem>

#include "frontend/tensile/loose_ir.hpp"
#include "ir/text/text.hpp"
#include "predjit/bundle.hpp"
#include "runtime/context.hpp"
#include "runtime/native/planner.hpp"
#include "tools/output.hpp"
#include "tools/session.hpp"
#include "tools/subcommands.hpp"

namespace predjit::tools {
namespace {

using Clock = std::chrono::steady_clock;

// The rows of --stats: for each step, how often it ran, for how long, and the size that it left.
class Statistics {
 public:
  void add(std::string_view step, const ir::Module& module, std::chrono::nanoseconds time) {
    auto row = std::ranges::find(rows_, step, &Row::step);
    if (row == rows_.end()) row = rows_.insert(row, {step, ir::reachable(module).size(), module.nodes.size()});
    ++row->runs;
    row->time += time;
    last_ = {"result", ir::reachable(module).size(), module.nodes.size()};
  }

  void report() const {
    note("step             expr nodes  selector nodes  runs   time (ms)");
    Row total = last_;
    for (const Row& row : rows_) {
      report(row);
      total.runs += row.runs;
      total.time += row.time;
    }
    report(total);
  }

 private:
  struct Row {
    std::string_view step;
    size_t expressions = 0, nodes = 0;  // After its first run.
    int runs = 0;
    std::chrono::duration<double, std::milli> time{};
  };

  static void report(const Row& row) {
    char line[96];
    std::snprintf(line, sizeof line, "%-16s %10zu %15zu %5d %11.3f", std::string(row.step).c_str(), row.expressions,
                  row.nodes, row.runs, row.time.count());
    note(line);
  }

  std::vector<Row> rows_;
  Row last_;
};

class Dump {
 public:
  void declare(const Command& command) {
    std::vector<Term> passes;
    Takes::Words passNames;
    for (const ir::Pass& pass : ir::allPasses()) {
      passes.push_back({std::string(pass.name), std::string(pass.summary)});
      passNames.emplace_back(pass.name);
    }
    command.notes("Passes, in their order:", passes);
    command.example("LIBRARY --solution 2");
    command.example("LIBRARY --device mi300x --stage asm");
    command.required("input", input_, "A library, predicate trees, or text IR; - is standard input");
    command.choice("--stage", stage_, {"parsed", "simplified", "llvm", "asm"},
                   "How far to compile; simplified by default, but parsed for dot");
    command.choice("--format", format_, {"text", "json", "dot", "tree"},
                   "For the first two stages; tree writes predicates back in their serialized form");
    command.repeated("--pass", {"NAME", [passNames] { return passNames; }}, passes_,
                     "Run only this pass; may be repeated");
    command.flag("--print-after-all", printAfterAll_, "Print the IR after each pass, on stderr");
    command.flag("--stats", stats_, "Print nodes and time for each pass, on stderr");
    command.option("--child", {"NAME"}, child_, "Dump this child of a lazy library, and not its master");
    command.number("--solution", solution_, 0, INT32_MAX, "Dump only this solution's predicate");
    command.choice("--query", query_, {"best", "top", "all", "all-gemm-type", "grouped", "accepts"},
                   "Specialize a library for this query");
    settings_.declareEngine(command);
    settings_.declare(command);
  }

  int run() {
    // Only the parsed form has the predicates' names, which is what a picture should show.
    if (stage_.empty() && format_ == "dot" && query_.empty()) stage_ = "parsed";
    const bool native = stage_ == "llvm" || stage_ == "asm";
    if (native && format_ != "text") throw Error("bad-usage", cat("--stage ", stage_, " has only the text format"));
    const auto start = Clock::now();
    read();
    record("parse", module_, Clock::now() - start);
    if (format_ == "tree") return printTrees();

    if (native && query_.empty()) query_ = isLite(library_.profile) ? "top" : "best";
    const ir::Bindings bindings = bind();
    const ir::Module parsed = module_;
    if (stage_ != "parsed" || !passes_.empty()) transform(bindings);
    if (native) {
      const auto compileStart = Clock::now();
      const jit::Program program =
          module_.nodes.empty() ? runtime::programOf(module_)
                                : runtime::planFor(passes_.empty() ? parsed : module_,
                                                   std::vector<uint32_t>(module_.children.size()), query(), bindings)
                                      .program;
      print(runtime::runJit(program, runtime::cpuFor(settings_.options.isa),
                            stage_ == "llvm" ? jit::Output::LlvmIr : jit::Output::Assembly)
                .bytes);
      record("plan and LLVM", module_, Clock::now() - compileStart);
    } else {
      print(format_ == "json"  ? ir::toValue(module_).json() + '\n'
            : format_ == "dot" ? ir::toDot(module_, {"query.lists", "query.type_only"})
                               : ir::print(module_));
    }
    if (stats_) statistics_.report();
    return kDone;
  }

 private:
  void read() {
    std::error_code ignored;
    std::optional<frontend::LooseIr> loose;
    if (!std::filesystem::is_directory(input_, ignored) && !isBundle(input_))
      loose = frontend::readLooseIr(input_, settings_.library.profile);
    if (loose) {
      if (!child_.empty()) throw Error("bad-usage", "--child needs a lazy library");
      library_.profile = loose->profile;
      trees_ = std::move(loose->trees);
      module_ = std::move(loose->module);
    } else {
      readLibrary();
    }
    if (solution_ == kNone) return;
    const ir::SolutionDef* solution = module_.find(static_cast<int32_t>(solution_));
    if (solution == nullptr)
      throw Error("unknown-solution", cat("no solution has the index ", solution_), "", {.file = input_});
    module_ = {module_.pool, {{cat("solution_", solution_), solution->accepts}}};
  }

  void readLibrary() {
    const Library library = Session(input_, settings_).library();
    runtime::Store& store = *library.store();
    library_ = store.description();
    uint32_t file = solution_ != kNone && child_.empty() ? library.find(static_cast<int32_t>(solution_)).file : 0;
    if (!child_.empty()) {
      std::vector<std::string_view> names;
      names.reserve(store.fileCount());
      for (uint32_t each = 0; each < store.fileCount(); ++each) names.push_back(store.nameOf(each));
      const auto named = std::ranges::find_if(
          names, [&](std::string_view name) { return child_ == name || child_.starts_with(cat(name, '.')); });
      if (named == names.end())
        throw Error("unknown-child", cat("the library names no child '", child_, "'"), didYouMean(child_, names),
                    {.file = input_});
      file = named - names.begin();
    }
    module_ = store.load(file).module;
  }

  [[nodiscard]] int printTrees() const {
    if (trees_.empty()) throw Error("bad-usage", "--format tree needs a file of predicate trees");
    for (const Tree& tree : trees_) print(tree.state().json() + '\n');
    return kDone;
  }

  [[nodiscard]] Query query() const {
    if (query_ == "all" || query_ == "all-gemm-type") return query_ == "all" ? Query::All : Query::AllOfType;
    if (query_ == "accepts") return Query::Accepts;
    return query_ == "top" ? Query::Top : query_ == "grouped" ? Query::GroupTop : Query::Best;
  }

  // What the user has not said stays an input.
  [[nodiscard]] ir::Bindings bind() const {
    const Device device = settings_.device();
    frontend::Context context = runtime::contextFor(library_, device, settings_.options);
    context.query = frontend::QueryContext::of(query());
    return runtime::partialBindings(module_, context, [&](std::string_view field) {
      if (field.starts_with("query.")) return query_.empty();
      if (field == "device.cu_count") return device.cu_count == 0;
      return device.arch.empty();
    });
  }

  void transform(const ir::Bindings& bindings) {
    const auto observe = [&](const ir::Pass& pass, const ir::Module& module, std::chrono::nanoseconds time) {
      ir::verify(module);
      record(pass.name, module, time);
      if (printAfterAll_) note(cat("// after ", pass.name, '\n', ir::print(module)));
    };
    if (passes_.empty()) {
      const ir::SimplifyOptions options{.bindings = bindings, .observer = observe};
      query_.empty() || module_.nodes.empty() ? ir::simplify(module_, options)
                                              : void(module_ = runtime::viewOf(module_, query(), options));
    }
    for (const std::string& name : passes_) {
      const ir::Pass& pass = ir::passNamed(name);
      const auto start = Clock::now();
      ir::runPass(pass, module_, bindings);
      observe(pass, module_, Clock::now() - start);
    }
  }

  void record(std::string_view step, const ir::Module& module, std::chrono::nanoseconds time) {
    if (stats_) statistics_.add(step, module, time);
  }

  static constexpr uint64_t kNone = UINT64_MAX;
  std::string input_, stage_, format_ = "text", child_, query_;
  std::vector<std::string> passes_;
  uint64_t solution_ = kNone;
  bool printAfterAll_ = false, stats_ = false;
  Settings settings_;

  runtime::Store::Description library_;
  ir::Module module_;
  std::vector<Tree> trees_;
  Statistics statistics_;
};

}  // namespace

void addDump(const Command& root) {
  const auto self = std::make_shared<Dump>();
  const Command command =
      root.subcommand("dump", "Print the IR, LLVM IR or assembly of a library file or of predicates");
  self->declare(command);
  command.action([self] { return self->run(); });
}

}  // namespace predjit::tools
