#include "runtime/store.hpp"

#include <algorithm>

#include "runtime/native/planner.hpp"
#include "runtime/process.hpp"

namespace predjit::runtime {
namespace {

class ModuleStore final : public Store {
 public:
  ModuleStore(ir::Module module, Description description) : module_(std::move(module)) {
    description_ = std::move(description);
    load(fileNamed(""));
  }

  std::string readRecord(uint32_t file, uint32_t position) override {
    return frontend::toMsgpack(Value::Map{{"index", indicesOf(file)[position]}});
  }

 private:
  ir::Module read(uint32_t file) override {
    if (file != 0) throw Error("unreadable-file", cat("the child '", nameOf(file), "' has no file to be read from"));
    ir::verify(module_);
    return std::move(module_);
  }

  ir::Module module_;
};

void validateTables(const ir::Module& module) {
  if (module.nodes.empty()) throw Error("not-a-library", "it has no selector nodes");
  for (size_t id = 0; id < module.nodes.size(); ++id) {
    try {
      search::validate(*module.pool, module.nodes[id]);
    } catch (const Error& error) {
      throw Error(error.code(), cat("node ", id, " (", module.nodes[id].label, "): ", error.message()));
    }
  }
}

}  // namespace

std::shared_ptr<Store> storeOf(ir::Module module, Store::Description description) {
  return std::make_shared<ModuleStore>(std::move(module), std::move(description));
}

uint32_t Store::fileNamed(const std::string& name) {
  const auto [found, isNew] = ids_.try_emplace(name, fileCount());
  if (isNew) {
    files_[found->second].name = name;
    discovered(found->second);
    count_.store(found->second + 1, std::memory_order_release);
  }
  return found->second;
}

const Loaded& Store::loadNow(uint32_t file) {
  const File& state = files_[file];
  if (const Error* failure = state.failure.get()) throw Error(*failure);
  const auto lock = lockLoading();
  try {
    return state.loaded.getOr([&] {
      Loaded loaded{read(file), {}, {}, {}};
      validateTables(loaded.module);
      for (const std::string& child : loaded.module.children) loaded.children.push_back(fileNamed(child));
      loaded.indices.reserve(loaded.module.solutions.size());
      for (const ir::SolutionDef& solution : loaded.module.solutions) loaded.indices.push_back(solution.index);
      loaded.tables = std::vector<Once<search::Blob>>(loaded.module.nodes.size());
      return loaded;
    });
  } catch (const Error& error) {
    const Error located = error.at({.file = pathOf(file)});
    // A file that could not be opened may only have met a passing shortage of descriptors.
    throw Error(error.code() == "unreadable-file" ? located : state.failure.getOr([&] { return Error(located); }));
  }
}

std::map<uint32_t, Error> Store::placeholderFaults() const {
  std::map<uint32_t, Error> faults;
  std::map<uint32_t, std::vector<uint32_t>> ways{{0, {0}}};  // One to each file at the depth in hand.
  for (uint32_t depth = 0; depth <= limits::kChildDepth; ++depth) {
    for (const auto& [file, way] : std::exchange(ways, {})) {
      const Loaded* loaded = files_[file].loaded.get();
      if (loaded == nullptr) continue;
      for (const uint32_t child : loaded->children) {
        std::string circle;
        for (auto on = std::ranges::find(way, child); on != way.end(); ++on) circle += cat('\'', nameOf(*on), "' -> ");
        if (!circle.empty()) {
          faults.try_emplace(file, "bad-placeholder",
                             cat("placeholders lead in a circle: ", circle, '\'', nameOf(child), '\''), "",
                             Place{.file = description_.path});
        } else if (const auto [next, isNew] = ways.try_emplace(child, way); isNew) {
          next->second.push_back(child);
        }
      }
    }
  }
  for (const auto& [file, way] : ways) faults.try_emplace(file, tooDeep(file));
  return faults;
}

void Store::checkPlaceholders() const {
  if (const std::map<uint32_t, Error> faults = placeholderFaults(); !faults.empty())
    throw Error(faults.begin()->second);
}

Error Store::tooDeep(uint32_t file) const {
  return {"bad-placeholder",
          cat("placeholders lead more than ", limits::kChildDepth, " files deep, to '", nameOf(file), "'"),
          "",
          {.file = description_.path}};
}

uint32_t Store::positionOf(Solution solution) {
  if (solution.file < fileCount()) {
    const std::span<const int32_t> indices = indicesOf(solution.file);
    const auto found = std::ranges::lower_bound(indices, solution.index);
    if (found != indices.end() && *found == solution.index) return found - indices.begin();
  }
  throw Error("unknown-solution", cat("solution ", solution.index, " did not come from this library"));
}

// The first file in order, whichever are loaded already, so that a repeated index always means the same solution.
Solution Store::find(int32_t index) {
  std::exception_ptr failure;
  for (uint32_t file = 0; file < fileCount(); ++file) {
    try {
      if (std::ranges::binary_search(indicesOf(file), index)) return {index, file};
    } catch (const Error&) {
      if (!failure) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
  return {};
}

void Store::inRecord(Solution solution, const std::function<void(frontend::Reader&)>& read) {
  const uint32_t position = positionOf(solution);
  const frontend::Document record("", frontend::Syntax::Msgpack, readRecord(solution.file, position));
  try {
    frontend::Reader reader(record);
    reader.located([&] { read(reader); });
  } catch (const Error& error) {
    throw Error(error.code(), cat("the record of solution ", solution.index, ": ", error.message()), error.help(),
                placeInFile(solution.file, position, error.place()));
  }
}

const SolutionInfo& Store::info(Solution solution) {
  const uint32_t position = positionOf(solution);
  const File& state = files_[solution.file];
  const auto& infos =
      state.infos.getOr([&] { return std::vector<Once<SolutionInfo>>(indicesOf(solution.file).size()); });
  return infos[position].getOr([&] {
    SolutionInfo info{.index = solution.index, .file = state.name};
    inRecord(solution, [&](frontend::Reader& reader) {
      reader.entries([&](std::string_view key) {
        std::string* name = key == "name" ? &info.name : key == "kernelName" ? &info.kernelName : nullptr;
        return name != nullptr && (*name = reader.string(), true);
      });
    });
    if (info.kernelName.empty()) info.kernelName = info.name;
    return info;
  });
}

const Plan& Store::compiledPlan(uint32_t file, Query query, const frontend::Context& context,
                                const CodeOptions& options) {
  const Loaded& loaded = load(file);
  const auto lock = lockCompiling();
  const ir::Bindings bindings = bindingsOf(loaded.module, &context);
  const Plan*& plan =
      files_[file]
          .plans[cat(viewKey(query, bindings), ' ', static_cast<int>(options.cpu), options.symbols ? 's' : '-')];
  if (plan != nullptr) return *plan;

  const Planned planned = planFor(loaded.module, loaded.children, query, bindings);
  plan = &planMemory_.add(planned.data, compileCode(planned.program, options, nameOf(file)));
  return *plan;
}

}  // namespace predjit::runtime
