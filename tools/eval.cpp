// predjit eval: the truth table of some predicates over some inputs.
#include "frontend/format/document.hpp"
#include "frontend/gemm/device.hpp"
#include "frontend/gemm/problem_builder.hpp"
#include "frontend/tensile/loose_ir.hpp"
#include "runtime/truth_table.hpp"
#include "tools/output.hpp"
#include "tools/session.hpp"
#include "tools/subcommands.hpp"

namespace predjit::tools {
namespace {

struct Eval {
  std::string predicates, inputs;
  Settings settings;

  [[nodiscard]] int run() const {
    const std::optional<frontend::LooseIr> loose = frontend::readLooseIr(predicates, settings.library.profile);
    if (!loose)
      throw Error("bad-value", "expected predicate trees, found a map without the key 'type'", "",
                  {.file = predicates});
    frontend::requireGemmFields(loose->module, predicates);

    std::vector<runtime::TruthInput> columns;
    frontend::forEachJsonLine(inputs, frontend::File(frontend::inputPath(inputs)).readAll(), [&](const Value& line) {
      const Value* hardware = line.find("hardware");
      columns.push_back({hardware != nullptr ? frontend::deviceFrom(*hardware, settings.device()) : settings.device(),
                         frontend::problemFrom(line.at("problem"))});
    });

    if (columns.empty()) throw Error("empty-file", "the file holds no input", "", {.file = inputs});

    Status status;
    for (const std::string& row : runtime::truthTable(loose->module, columns, loose->profile, settings.options, status))
      print(row + '\n');
    noteFallback(settings.options, status);
    return kDone;
  }
};

}  // namespace

void addEval(const Command& root) {
  const auto self = std::make_shared<Eval>();
  const Command command =
      root.subcommand("eval", "Print a line of 0 and 1 for each predicate, with a digit for each input");
  command.required("predicates", self->predicates, "Predicate trees as JSON Lines, JSON, YAML or msgpack; or text IR");
  command.required("inputs", self->inputs, "The problems and their devices, as in a case file");
  self->settings.declareEngine(command);
  self->settings.declare(command);
  command.action([self] { return self->run(); });
}

}  // namespace predjit::tools
