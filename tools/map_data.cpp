#include "tools/map_data.hpp"

#include <cstring>

#include "analysis/packing.hpp"
#include "frontend/workload/describe.hpp"

namespace predjit::tools {

Problem resized(Problem problem, uint64_t m, uint64_t n, Slice slice) {
  problem.m = m;
  problem.n = n;
  problem.k = slice.k;
  analysis::repack(problem);
  problem.batch = slice.batch;
  problem.bias_length = problem.bias_src == BiasSource::B ? n : m;
  return problem;
}

std::vector<uint64_t> gridSizes(uint64_t least, uint64_t most, uint64_t steps) {
  std::vector<uint64_t> sizes{least};
  for (uint64_t base = least; base < most; base *= 2) {
    for (uint64_t step = 1; step <= steps; ++step) {
      if (const uint64_t size = base + base * step / steps; size != sizes.back()) sizes.push_back(size);
    }
  }
  return sizes;
}

// A trace of a miss is as long as the table, so only a hit is traced.
MapData::Point MapData::ask(const Problem& problem, Tables* tables) {
  model_.problems = {problem};
  answer_.ask(selector_, model_, model_.query, 1);
  if (!answer_.first()) return {};
  const runtime::Inquiry inquiry(selector_, model_.query,
                                 {runtime::bytesOf(answer_.problems().data(), problemSchema())});
  if (tables != nullptr) {
    for (const auto& visit : inquiry.visits()) tables->emplace(visit.file, visit.node);
  }
  const auto [position, isNew] = positions_.try_emplace(answer_.first(), kernels_.size());
  if (isNew) {
    const SolutionInfo& info = selector_.library().info(answer_.first());
    kernels_.emplace_back(Value::Map{{"index", info.index}, {"name", info.kernelName}, {"file", info.file}});
  }
  return {position->second, inquiry.servedMatch()};
}

// The entries that lie in the slice, and that a query for their own size really gets.
Value::List MapData::tunedPoints(Slice slice, const Tables& tables) {
  const Problem base = resized(model_.problem(), 1, 1, slice);
  const runtime::Bytes bytes = runtime::bytesOf(&base, problemSchema());
  std::set<std::pair<uint64_t, uint64_t>> sizes;
  for (const auto& [file, id] : tables) {
    const ir::Module& module = selector_.dispatcher().store().load(file).module;
    const ir::Node& node = module.nodes[id];
    for (uint32_t entry = 0; node.table != nullptr && entry < node.table->rows.size(); ++entry) {
      if (runtime::keyOf(node, entry).empty()) break;
      const auto keyed = runtime::withKey(*module.pool, node.keys, runtime::keyOf(node, entry), bytes,
                                          &selector_.dispatcher().context(model_.query));
      if (!keyed) continue;
      Problem p;
      std::memcpy(&p, keyed->data(), sizeof p);
      const bool inRange = std::min(p.m, p.n) >= sizes_.front() && std::max(p.m, p.n) <= sizes_.back();
      if (inRange && Slice{p.k, p.batch} == slice) sizes.emplace(p.m, p.n);
    }
  }
  Value::List points;
  for (const auto& [m, n] : sizes) {
    const Point point = ask(resized(base, m, n, slice));
    if (point.match.kind == runtime::MatchKind::Exact) points.emplace_back(Value::List{m, n, point.kernel});
  }
  return points;
}

void MapData::addSlice(Slice slice, const std::vector<Shape>& shapes) {
  const Problem base = model_.problem();
  Tables tables;
  Value::List cells, marks;
  for (const uint64_t n : sizes_) {
    for (const uint64_t m : sizes_) {
      const Point point = ask(resized(base, m, n, slice), &tables);
      cells.emplace_back(Value::List{point.kernel, nameOf(point.match.kind), keyText(point.match)});
    }
  }
  Value::List tuned = tunedPoints(slice, tables);
  for (const auto& [p, calls] : shapes) {
    const Point point = ask(p);
    marks.emplace_back(Value::Map{{"m", p.m},
                                  {"n", p.n},
                                  {"here", Slice{p.k, p.batch} == slice},
                                  {"text", workload::describe(p)},
                                  {"calls", calls},
                                  {"kernel", point.kernel},
                                  {"match", nameOf(point.match.kind)},
                                  {"key", keyText(point.match)}});
  }
  model_.problems = {base};
  slices_.emplace_back(Value::Map{{"k", slice.k},
                                  {"batch", slice.batch},
                                  {"cells", std::move(cells)},
                                  {"tuned", std::move(tuned)},
                                  {"shapes", std::move(marks)}});
}

Value::Map MapData::finish() && {
  return {{"sizes", Value::List(sizes_.begin(), sizes_.end())},
          {"kernels", std::move(kernels_)},
          {"slices", std::move(slices_)}};
}

}  // namespace predjit::tools
