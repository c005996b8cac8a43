// predjit map: one HTML page that shows which kernel wins at each m and n, for one type of problem.
#include <cmath>

#include "frontend/workload/describe.hpp"
#include "frontend/workload/text.hpp"
#include "tools/destination.hpp"
#include "tools/map_data.hpp"
#include "tools/output.hpp"
#include "tools/picks.hpp"
#include "tools/subcommands.hpp"
#include "tools/text_table.hpp"
#include "tools/words.hpp"

namespace predjit::tools {
namespace {

using workload::Key;

constexpr std::string_view kPage =
#include "map_page.inc"
    ;

constexpr size_t kUsualSlices = 4, kMostSlices = 16, kMostShapes = 2000;
constexpr uint64_t kLargestSize = 1U << 24;

// The problems of a workload that differ only in their sizes.
struct ProblemType {
  const Selector* selector;
  workload::Entry model;  // Its views are stale.
  uint64_t calls = 0;
  std::map<std::string, Shape> shapes{};
};

std::string nameOfType(const Problem& problem) {
  const std::string extras = workload::extrasOf(resized(problem, 1, 1, {1, 1}));
  return cat(workload::transposesOf(problem), ' ', workload::typesOf(problem), extras.empty() ? "" : " ", extras);
}

// The data stands in a script element, which only a `<` could end.
std::string pageWith(const Value& data) {
  constexpr std::string_view kMark = "{\"data\":null}";
  const size_t mark = kPage.find(kMark);
  std::string page(kPage.substr(0, mark));
  for (const char c : data.json()) c == '<' ? page += "\\u003c" : page += c;
  return page += kPage.substr(mark + kMark.size());
}

struct Map {
  std::string library, output;
  std::vector<uint64_t> ks;
  uint64_t line = 0, least = 0, most = 0, steps = 4;
  WorkloadOptions workload;
  Settings settings;

  [[nodiscard]] bool has(Key key) const {
    return std::ranges::count(workload.read.arguments, key, [](const auto& each) { return each.first; }) != 0;
  }

  // The type on the line that was named, or else the one with the most calls.
  ProblemType readType(Session& session) const {
    std::map<std::string, ProblemType> types;
    std::string named;
    Entries entries(workload, session);
    entries.printsAtEnd();
    while (const workload::Entry* entry = entries.next()) {
      if (entry->grouped || entry->returnsEarly) continue;
      const std::string name = cat(nameOfType(entry->problem()), ' ', workload::describe(entry->device));
      ProblemType& type = types.try_emplace(name, &entries.selector(), *entry).first->second;
      Shape& shape = type.shapes.try_emplace(workload::describe(entry->problem()), entry->problem()).first->second;
      shape.calls = saturatedSum(shape.calls, entry->calls);
      type.calls = saturatedSum(type.calls, entry->calls);
      if (line == 0 || entry->line != line) continue;
      named = name;
      type.model = *entry;
    }
    if (types.empty() || (line != 0 && named.empty())) {
      throw Error("no-problems", cat(line != 0 ? cat("line ", line) : "the workload", " holds no problem to map"),
                  "a grouped or empty GEMM has no map", {.file = entries.workload().name()});
    }
    if (line != 0) return std::move(types.at(named));
    auto busiest = std::ranges::max_element(types, {}, [](const auto& each) { return each.second.calls; });
    if (types.size() > 1) {
      note(cat("note: of ", types.size(), " types of problem, this maps ", busiest->first,
               ", which has the most calls; --line picks another"));
    }
    return std::move(busiest->second);
  }

  // Those that were asked for, or else the workload's busiest.
  [[nodiscard]] std::set<Slice> slicesFor(const Problem& model, const std::vector<Shape>& shapes) const {
    std::set<Slice> slices;
    for (const uint64_t k : ks) slices.insert({k, model.batch});
    if (!slices.empty()) return slices;
    std::map<Slice, uint64_t> calls;
    for (const auto& [p, count] : shapes) calls[{p.k, p.batch}] = saturatedSum(calls[{p.k, p.batch}], count);
    while (!calls.empty() && slices.size() < kUsualSlices)
      slices.insert(calls.extract(std::ranges::max_element(calls, {}, [](auto& each) { return each.second; })).key());
    return slices;
  }

  [[nodiscard]] std::vector<uint64_t> sizesFor(const std::vector<Shape>& shapes) const {
    uint64_t low = 16, high = 32768;
    for (const auto& [p, calls] : shapes) {
      low = std::min({low, p.m, p.n});
      high = std::max({high, p.m, p.n});
    }
    low = std::bit_floor(least != 0 ? least : std::max<uint64_t>(low, 1));
    high = std::bit_ceil(most != 0 ? most : std::min(high, kLargestSize));
    if (low >= high) throw Error("bad-usage", cat("the axes would run from ", low, " to ", high), "raise --max-size");
    return gridSizes(low, high, steps);
  }

  int run() {
    const Destination destination(output.empty() ? "-" : output);
    for (const std::string& word : workload.words) destination.spare(word);
    destination.spareLibrary(library, settings);
    if (output.empty() && terminalWidth() != 0)
      throw Error("bad-usage", "the map is an HTML page, which is not for a terminal", "give -o map.html");
    // Flags need give only the type, as the sizes vary.
    const bool hasShapes = !workload.words.empty() || (has(Key::M) && has(Key::N) && has(Key::K));
    if (!hasShapes && !has(Key::K) && ks.empty()) ks = {256, 1024, 4096};
    for (const Key key : {Key::M, Key::N, Key::K}) {
      if (!hasShapes && !has(key)) workload.read.arguments.emplace_back(key, "1024");
    }
    Session session(library, settings);
    ProblemType type = readType(session);
    const Problem model = type.model.problem();
    if (!hasShapes && ks.empty()) ks = {model.k};

    std::vector<Shape> shapes;
    for (const auto& each : hasShapes ? type.shapes : decltype(type.shapes)()) shapes.push_back(each.second);
    std::ranges::stable_sort(shapes, std::greater(), &Shape::calls);
    if (shapes.size() > kMostShapes) note(cat("note: only the ", kMostShapes, " shapes with the most calls are drawn"));
    shapes.resize(std::min(shapes.size(), kMostShapes));

    std::map<Slice, std::vector<Shape>> bySlice;
    for (const Slice slice : slicesFor(model, shapes)) bySlice[slice];
    for (const Shape& shape : shapes) {
      const auto apart = [](uint64_t a, uint64_t b) { return std::abs(std::log((a + 0.5) / (b + 0.5))); };
      std::ranges::min_element(bySlice, {}, [&](const auto& each) {
        return apart(each.first.k, shape.problem.k) + apart(each.first.batch, shape.problem.batch);
      })->second.push_back(shape);
    }
    MapData data(*type.selector, std::move(type.model), sizesFor(shapes));
    for (const auto& [slice, near] : bySlice) data.addSlice(slice, near);

    Value::Map fields = std::move(data).finish();
    fields.emplace_back("type", nameOfType(model));
    fields.emplace_back("setting",
                        cat(workload::describe(type.selector->device()), ", workspace ", model.workspace_size));
    fields.emplace_back("library", type.selector->library().path());
    destination.write(pageWith(fields));
    return kDone;
  }
};

}  // namespace

void addMap(const Command& root) {
  const auto self = std::make_shared<Map>();
  const Command command = root.subcommand("map", "Draw which kernel wins at each m and n, as one HTML page");
  command.required("library", self->library, "A master file, its folder, or a bundle");
  command.option("-o,--output", Takes::path(), self->output, "The page to write; by default, standard output");
  const auto takeKs = [self](const std::string& text) {
    for (const std::string& k : split(text, ',')) {
      self->ks.push_back(parseNumber("--at-k", std::string(workload::trimmed(k)), 0, UINT32_MAX));
      limits::check(self->ks.size(), kMostSlices, "values of k");
    }
  };
  command.repeated("--at-k", {"K,..."}, takeKs, "The values of k to draw; by default the workload's four busiest");
  command.number("--line", self->line, 1, UINT64_MAX, "Map the type of the problem on this line of the workload");
  command.number("--min-size", self->least, 1, kLargestSize, "Where both axes start; 16, or the workload's least");
  command.number("--max-size", self->most, 2, kLargestSize, "Where both axes end; 32768, or the workload's greatest");
  command.number("--steps", self->steps, 1, 16, "Sizes for each doubling; 4 by default");
  self->settings.declareEngine(command);
  self->workload.declare(command);
  self->settings.declare(command);
  command.example("/opt/rocm/lib/hipblaslt/library app.log --device mi300x -o map.html");
  command.example("LIBRARY --device mi210 --trans TN --type f16 --at-k 256,4096 -o map.html");
  command.action([self] { return self->run(); });
}

}  // namespace predjit::tools
