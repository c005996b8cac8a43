#include "tests/support/random_library.hpp"

#include <cmath>

#include "frontend/gemm/context.hpp"

namespace predjit::test {

using ir::Search;

RandomLibrary::RandomLibrary(uint64_t seed, bool wild) : Random(seed), spread_(below(2) != 0 ? 12 : 400) {
  module_.pool = std::make_shared<ir::Pool>(frontend::sharedProblemSchema(), frontend::contextSchema());
  if (wild) wild_.emplace(seed, module_.pool);
  fuses_ = wild && oneIn(2);
  const uint64_t solutions = oneIn(4) ? 700 : 1 + below(40);
  for (int32_t index = 0; module_.solutions.size() < solutions; index += 1 + static_cast<int32_t>(below(3))) {
    module_.solutions.push_back(
        {index, tests(below(fuses_ ? 9 : 5), false), (field("m") * below(4) + 8).in(*module_.pool)});
  }
  rows(2);
}

Problem RandomLibrary::problem() {
  constexpr uint64_t kLarge[] = {INT32_MAX, 1ULL << 31, 1ULL << 40, 1ULL << 63, UINT64_MAX};
  Problem p;
  for (uint64_t* size : {&p.m, &p.n, &p.k, &p.lda, &p.workspace_size})
    *size = oneIn(24) ? pick(kLarge) : below(spread_ + 3);
  p.batch = below(2) != 0 ? 1 : below(4);
  p.a_type = static_cast<DataType>(oneIn(16) ? below(256) : below(5));
  p.use_bias = below(3);
  p.use_e = below(2) != 0;
  p.strided_batched = below(4) != 0;
  p.gsu = static_cast<int32_t>(below(3)) - 1;
  p.beta = oneIn(8) ? NAN : static_cast<double>(below(2));
  return p;
}

Expr RandomLibrary::byteTest() {
  const Expr byte = field(pick({"trans_a", "trans_b", "a_type", "d_type", "use_bias", "sparse", "factor_dim"}));
  const Expr flag = field(pick({"strided_batched", "high_precision_accumulate", "use_e", "c_equals_d"}));
  const uint64_t value = pick({0, 0, 1, 5, 5, 63, 64, 128, 255, 256});
  return pick<Expr>(
      {byte == value, byte != value, byte != value, byte <= value, isOneOf(byte, {value, 0, 5}), flag, !flag});
}

// Its constants lie on both sides of what fits 16 and 32 bits.
Expr RandomLibrary::fusableTest() {
  const auto constant = [&] { return oneIn(4) ? pick({65535, 65536, 65537, 1 << 20}) : below(oneIn(2) ? 5 : 300); };
  const Expr ld = field(pick({"lda", "ldb", "ldc", "ldd"})), extent = field(pick({"m", "n", "k", "batch"}));
  const uint64_t a = constant(), b = constant(), limit = oneIn(8) ? 0xfffff000 : 1ULL << 32;
  switch (below(12)) {
    case 0:
    case 1: return ld * a + b < limit;
    case 2: return (ld * a + b) * pick({1U, 2U, 3U, 8U}) < limit;
    case 3: return field("beta") == 0 || ld * a < limit;
    case 4: return oneIn(4) ? field("gsu") == pick({-1, 0}) : field(pick({"inc_a", "inc_b", "inc_d", "batch"})) == 1;
    case 5: return oneIn(2) ? extent >= a : extent > a;
    case 6: return extent % (1ULL << below(oneIn(4) ? 34 : 4)) == 0;
    case 7: return byteTest() || byteTest() || (oneIn(2) ? byteTest() : false);
    case 8: return byteTest() || (byteTest() && fusableTest());
    default: return byteTest();
  }
}

Expr RandomLibrary::test(bool routing) {
  if (fuses_ && !oneIn(4)) return fusableTest();
  // Few enough that a file stays quick to compile, as each has a shape of its own.
  if (wild_ && oneIn(4 + module_.solutions.size() / 4))
    return {*module_.pool, wild_->expr(Type::Bool, static_cast<int>(below(4)))};
  switch (below(routing ? 6 : 14)) {
    case 0: return field("a_type") == below(5);
    case 1: return isOneOf(field("a_type"), {below(5), below(5), below(5)});
    case 2: return field("use_bias") != below(3);
    case 3: return field("use_e") == (below(2) != 0);
    case 4: return field("strided_batched") || field("use_bias") == 0;
    case 5: return field("device.cu_count") != 8 * below(4) || size() > below(spread_);
    case 6: return size() % (1U << below(3)) == 0;
    case 7: return size() % (1 + below(4)) == 0;
    case 8: return size() >= below(spread_ / 2);
    case 9: return field("lda") * (1 + below(9)) + below(3) < spread_ * 6;
    case 10: return ceilOf(cast(Type::F32, size()) / (1 + below(8))) <= below(spread_);
    case 11: return choose(field("gsu") != 0, field("gsu"), static_cast<int>(below(5)) - 2) < 2 || field("beta") == 0;
    case 12: return field("workspace_size_grouped_gemm") >= below(spread_) && field("grouped_gemm_count") > below(3);
    default: return size() * below(3) <= field("workspace_size") * 2 + spread_;
  }
}

ir::ExprId RandomLibrary::tests(uint64_t count, bool routing) {
  Expr all = below(60) != 0;
  while (count-- > 0) all = all && test(routing);
  return all.in(*module_.pool);
}

ir::Row RandomLibrary::solution() {
  const auto id = static_cast<uint32_t>(below(module_.solutions.size()));
  return {module_.solutions[id].accepts, {ir::Target::Kind::Solution, id}};
}

ir::Target RandomLibrary::add(ir::Node node) {
  if (oneIn(5)) node.guard = tests(1, true);
  module_.nodes.push_back(std::move(node));
  return {ir::Target::Kind::Node, module_.root()};
}

ir::Target RandomLibrary::rows(int depth) {
  ir::Node node;
  const bool wide = depth == 2 && oneIn(3);
  for (uint64_t count = wide ? 200 : 1 + below(4); count > 0; --count) {
    const uint64_t kind = wide && below(40) != 0 ? 0 : below(5);
    node.rows.push_back(kind == 0 ? solution()
                                  : ir::Row{ir::kTrue, kind == 1 && depth > 0 ? rows(depth - 1) : table(depth)});
    ir::ExprId& when = node.rows.back().when;
    when = module_.pool->make(ir::Op::And, {when, tests(wide ? 4 : below(fuses_ ? 6 : 3), true)});
  }
  return add(std::move(node));
}

ir::Target RandomLibrary::table(int depth) {
  ir::Node node{pick({Search::List, Search::Equality, Search::Euclidean, Search::Euclidean, Search::StepGrid,
                      Search::StepGrid, Search::CostGrid, Search::Manhattan})};
  for (uint64_t count = 1 + below(module_.solutions.size()); count > 0; --count) node.rows.push_back(solution());
  if (depth > 0 && oneIn(6)) node.rows.push_back({tests(1, true), rows(0)});
  if (node.search == Search::List) return add(std::move(node));

  const bool hasBatch = below(2) != 0, timed = below(2) != 0, strange = wild_ && oneIn(3);
  for (const std::string_view key : {"m", "n", "batch", "k"}) {
    if (hasBatch || key != "batch") node.keys.push_back((oneIn(10) ? field(key) + 1 : field(key)).in(*module_.pool));
  }
  // A grid of few sizes and no batches gets an index of its own.
  const uint64_t step = wild_ && oneIn(2) ? spread_ / 4 : 1, batches = wild_ && oneIn(2) ? 1 : 2;
  ir::TableData data;
  for (uint64_t count = below(below(2) != 0 ? 20 : 900); count > 0; --count) {
    data.rows.push_back(below(node.rows.size()));
    for (size_t i = 0; i < node.keys.size(); ++i) {
      data.keys.push_back(static_cast<int64_t>(strange && oneIn(20) ? extreme()
                                               : hasBatch && i == 2 ? 1 + below(batches)
                                                                    : below(spread_) / step * step));
    }
    if (timed)
      data.speeds.push_back(strange ? pick({0.0, -0.0, -1.0, 1e-40, 1e300, kInfinity}) : static_cast<double>(below(3)));
  }
  node.table = std::make_shared<ir::TableData>(std::move(data));
  return add(std::move(node));
}

}  // namespace predjit::test
