// predjit info: what is installed.
#include <algorithm>
#include <set>

#include "frontend/tensile/locate.hpp"
#include "runtime/store.hpp"
#include "tools/output.hpp"
#include "tools/session.hpp"
#include "tools/subcommands.hpp"
#include "tools/text_table.hpp"
#include "tools/words.hpp"

namespace predjit::tools {
namespace {

// Calls `take` with each serialized leaf that a condition asks for.
template <class Take>
void forEachLeaf(const ir::Pool& pool, ir::ExprId root, Take take) {
  for (std::vector<ir::ExprId> pending{root}; !pending.empty();) {
    const ir::ExprNode& node = pool[pending.back()];
    pending.pop_back();
    if (node.op == ir::Op::Named) take(node.label());
    if (node.op == ir::Op::And || node.op == ir::Op::Or)
      pending.insert(pending.end(), node.operands().rbegin(), node.operands().rend());
  }
}

// What one hardware row asks of a device. Chip ids may be several.
Value deviceOf(const ir::Pool& pool, ir::ExprId condition) {
  Value::Map device;
  Value::List chips;
  forEachLeaf(pool, condition, [&](const Tree& leaf) {
    constexpr std::pair<std::string_view, const char*> kFields[] = {{"Processor", "arch"},
                                                                    {"TargetProcessor", "arch"},
                                                                    {"CUCount", "cu_count"},
                                                                    {"IsAPU", "is_apu"},
                                                                    {"XCCCount", "xcc_count"}};
    for (const auto& [type, field] : kFields) {
      if (leaf.type() == type && Value(device).find(field) == nullptr) device.emplace_back(field, leaf.value());
    }
    if (leaf.type().starts_with("PciChipI")) chips.push_back(leaf.value());
  });
  if (!chips.empty()) device.emplace_back("chip_ids", chips);
  std::ranges::sort(device);
  return device;
}

std::string textOf(const Value& map, std::string_view key) {
  const Value* value = map.find(key);
  return value == nullptr ? "" : value->plain();
}

Value::Map problemTypeOf(const Value& record) {
  const Value* type = record.find("problemType");
  if (type == nullptr || !type->isMap()) return {};
  const std::string operation = textOf(*type, "operationIdentifier");
  const auto transpose = [&](const std::string& part) {
    return operation.find(part + 'C') != std::string::npos ? "C"
           : operation.find(part) != std::string::npos     ? "T"
                                                           : "N";
  };
  Value::Map fields;
  for (const auto& [field, key] : {std::pair{"a_type", "aType"},
                                   {"b_type", "bType"},
                                   {"c_type", "cType"},
                                   {"d_type", "dType"},
                                   {"compute_type", "computeType"},
                                   {"high_precision_accumulate", "highPrecisionAccumulate"}}) {
    if (const Value* value = type->find(key)) fields.emplace_back(field, *value);
  }
  if (!operation.empty())
    fields.insert(fields.end(), {{"trans_a", transpose("_Alik")}, {"trans_b", transpose("_Bjlk")}});
  return fields;
}

// Reads every file of one library, and goes on past those that are missing or broken.
class Survey {
 public:
  explicit Survey(Library library) : library_(std::move(library)), store_(*library_.store()) {
    for (uint32_t file = 0; file < store_.fileCount(); ++file) {
      try {
        addFile(file);
      } catch (const Error& error) {
        note(error.what());
        unreadable_.emplace_back(store_.nameOf(file));
      }
    }
    for (const auto& [file, fault] : store_.placeholderFaults()) {
      note(fault.what());
      unreadable_.emplace_back(store_.nameOf(file));
    }
  }

  [[nodiscard]] bool whole() const { return unreadable_.empty(); }

  [[nodiscard]] Value summary(bool profileWasSet) const {
    const frontend::Version version = frontend::installVersion(library_.path());
    Value::List types;
    for (const auto& [fields, count] : types_) {
      Value::Map type = fields;
      type.emplace_back("solutions", count);
      types.emplace_back(type);
    }
    return Value::Map{
        {"path", library_.path()},
        {"blas", library_.isTensileLite() ? "hipBLASLt" : "rocBLAS"},
        {"dialect", library_.isTensileLite() ? "tensilelite" : "tensile"},
        {"profile", library_.profile()},
        {"profile_from", profileWasSet ? "option" : "contents"},
        {"generation", releasesOf(store_.description().profile)},
        {"rocm_version", version.major != 0 ? Value(cat(version.major, '.', version.minor)) : Value()},
        {"architectures", Value::List(library_.architectures().begin(), library_.architectures().end())},
        {"devices", devices_},
        {"children", store_.fileCount() - 1},
        {"solutions", indices_.size()},
        {"table_rows", tableRows_},
        {"nodes", Value::Map(nodes_.begin(), nodes_.end())},
        {"problem_types", types},
        {"other_profiles", otherProfiles_},
        {"unreadable", unreadable_},
    };
  }

 private:
  void addFile(uint32_t file) {
    const ir::Module& module = store_.load(file).module;
    if (store_.profileOf(file) != store_.description().profile)
      otherProfiles_.emplace_back(store_.nameOf(file), nameOf(store_.profileOf(file)));
    for (const ir::Node& node : module.nodes) {
      if (node.search != ir::Search::InOrder && node.label != "Single") ++nodes_[node.label];
      if (node.table != nullptr) tableRows_ += node.table->rows.size();
      for (size_t i = 0; node.label == "Hardware" && i < node.rows.size(); ++i) {
        const Value device = deviceOf(*module.pool, node.rows[i].when);
        if (std::ranges::count(devices_, device) == 0) devices_.push_back(device);
      }
    }
    addSolutions(file, module);
  }

  // Solutions that test for the same type have the same type, so only one record of each is read.
  void addSolutions(uint32_t file, const ir::Module& module) {
    std::map<std::vector<const Tree*>, uint64_t*> counts;
    for (const ir::SolutionDef& solution : module.solutions) {
      if (!indices_.insert(solution.index).second) continue;
      std::vector<const Tree*> tests;
      forEachLeaf(*module.pool, solution.accepts, [&](const Tree& leaf) {
        if (leaf.type() == "TypesEqual" || leaf.type() == "OperationIdentifierEqual" ||
            leaf.type() == "HighPrecisionAccumulate")
          tests.push_back(&leaf);
      });
      uint64_t*& count = counts[tests];
      if (count == nullptr || tests.size() < 3) count = &types_[problemTypeOf(library_.record({solution.index, file}))];
      ++*count;
    }
  }

  Library library_;
  runtime::Store& store_;
  std::set<int32_t> indices_;
  uint64_t tableRows_ = 0;
  std::map<std::string, uint64_t> nodes_;
  std::map<Value::Map, uint64_t> types_;
  Value::List devices_, unreadable_;
  Value::Map otherProfiles_;
};

std::string describeDevice(const Value& device) {
  std::string text = device.find("arch") != nullptr ? textOf(device, "arch") : "any other";
  for (const auto& [field, value] : device.asMap()) {
    if (field == "cu_count") text += cat(" with ", value.text(), " CUs");
    if (field == "is_apu" || field == "xcc_count") text += cat(' ', field, '=', value.text());
    if (field != "chip_ids") continue;
    for (const Value& chip : value.asList()) {
      char digits[16];
      text += cat(" chip 0x",
                  std::string_view(
                      digits, std::to_chars(digits, std::end(digits), static_cast<uint32_t>(chip.asInt()), 16).ptr));
    }
  }
  return text;
}

// A line for each combination of types, with its transposes.
void printTypes(const Value::List& types) {
  using Counts = std::pair<std::string, uint64_t>;
  std::map<std::vector<std::string>, Counts> lines;
  for (const Value& type : types) {
    const std::string wider = textOf(type, "high_precision_accumulate") == "true" ? "yes" : "";
    Counts& line = lines[{textOf(type, "a_type"), textOf(type, "b_type"), textOf(type, "d_type"),
                          textOf(type, "compute_type"), wider}];
    line.first += cat(line.first.empty() ? "" : " ", textOf(type, "trans_a"), textOf(type, "trans_b"));
    line.second += type.at("solutions").asUnsigned();
  }
  TextTable table({{"A"}, {"B"}, {"D"}, {"compute"}, {"HPA"}, {"solutions", true}, {"transposes"}});
  for (const auto& [names, line] : lines) {
    std::vector<std::string> cells = names;
    cells.insert(cells.end(), {cat(line.second), line.first});
    table.add(cells);
  }
  table.print();
}

void printSummary(const Value& summary) {
  const auto line = [](std::string label, const std::string& text) {
    label.resize(12, ' ');
    if (!text.empty()) print(cat("  ", label, printable(text), '\n'));
  };
  const auto pair = [](const auto& entry) { return cat(entry.first, ' ', entry.second.text()); };
  const auto count = [&](const char* key) { return summary.at(key).asUnsigned(); };
  print(printable(textOf(summary, "path")) + '\n');
  line("dialect", cat(textOf(summary, "dialect"), " (", textOf(summary, "blas"), ')'));
  line("profile", cat(textOf(summary, "profile"), " (", textOf(summary, "generation"), "), ",
                      textOf(summary, "profile_from") == "option" ? "as asked" : "inferred"));
  line("except for", joined(summary.at("other_profiles").asMap(), ", ", pair));
  if (!summary.at("rocm_version").isNull()) line("install", "ROCm " + textOf(summary, "rocm_version"));
  line("devices", joined(summary.at("devices").asList(), ", ", describeDevice));
  line("contents", cat(counted(count("solutions"), "solution"), ", ", counted(count("table_rows"), "table row"), ", ",
                       counted(count("children"), "child", "children")));
  line("tables", joined(summary.at("nodes").asMap(), ", ", pair));
  if (const size_t files = summary.at("unreadable").asList().size()) line("unreadable", counted(files, "file"));
  print("\n");
  printTypes(summary.at("problem_types").asList());
}

struct Info {
  std::vector<std::string> paths;
  std::string format = "text";
  Settings settings;

  [[nodiscard]] std::vector<std::string> masters() const {
    std::vector<std::string> places = paths, all;
    if (places.empty()) places.assign(std::begin(frontend::kInstalled), std::end(frontend::kInstalled));
    const std::string& arch = settings.library.arch;
    for (const std::string& place : places) {
      std::vector<std::string> found = frontend::mastersIn(place);
      if (!arch.empty() && found.size() > 1)
        std::erase_if(found, [&](const std::string& master) { return !frontend::isNamedFor(master, arch); });
      // This says why there is none.
      if (found.empty() && !paths.empty()) found = {frontend::findMaster(place, arch)};
      all.insert(all.end(), found.begin(), found.end());
    }
    return all.empty() ? std::vector{frontend::findMaster(places[0], arch)} : all;
  }

  [[nodiscard]] int run() const {
    int status = kDone;
    Value::List summaries;
    for (const std::string& master : masters()) {
      try {
        const Survey survey(Session(master, settings).library());
        summaries.push_back(survey.summary(!settings.library.profile.empty()));
        if (!survey.whole()) status = kBadInput;
      } catch (const Error& error) {
        note(error.what());
        status = kBadInput;
        continue;
      }
      if (format == "jsonl") print(summaries.back().json() + '\n');
      if (format != "text") continue;
      if (summaries.size() > 1) print("\n");
      printSummary(summaries.back());
    }
    if (format == "json") print(Value(Value::Map{{"libraries", summaries}}).json() + '\n');
    return status;
  }
};

}  // namespace

void addInfo(const Command& root) {
  const auto self = std::make_shared<Info>();
  const Command command = root.subcommand("info", "List libraries with their rules, devices, problem types and counts");
  command.repeated("library", Takes::path(), self->paths, "Master files, their folders, bundles or ROCm roots");
  command.choice("--format", self->format, {"text", "json", "jsonl"}, "jsonl has a line for each library");
  self->settings.declare(command);
  command.notes(
      "Without a library, it lists those in HIPBLASLT_TENSILE_LIBPATH and ROCBLAS_TENSILE_LIBPATH, or else under "
      "ROCM_PATH or /opt/rocm.");
  command.example("/opt/rocm --arch gfx942");
  command.action([self] { return self->run(); });
}

}  // namespace predjit::tools
