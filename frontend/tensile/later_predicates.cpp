// The problem predicates that TensileLite has gained since mid-2025.
#include <bit>

#include "frontend/tensile/predicate_table.hpp"
#include "ir/strings.hpp"

namespace predjit::frontend {
namespace {

constexpr Profiles kSince7x = since(Profile::Lite7x), kSince102 = since(Profile::Lite102);

Expr label(P /*p*/, I /*in*/) { return true; }

Expr isEvenMultiple(Expr size, uint64_t unit) {
  return size != 0 && unit != 0 && size % unit == 0 && size / unit % 2 == 0;
}

// Each workgroup along n shifts its start in K to a cache line of B. Whatever the shift, only the tail loop may wrap.
Expr ringShiftWrapsInTail(P p, I in) {
  constexpr uint64_t kMostLineElements = 256;
  const auto bits = [&](int first, int count) { return in.size() >> first & ((1U << count) - 1); };
  const uint64_t elementBytes = bits(0, 8), lanes = bits(8, 8), tile = bits(16, 16), depth = bits(32, 16);
  const uint64_t lineBytes = bits(48, 16);
  if (elementBytes == 0 || lanes <= 1 || depth == 0 || lineBytes == 0 || in.index() > 0 || in.index() < -1)
    return false;
  const uint64_t line = lineBytes / elementBytes;
  if (!std::has_single_bit(line) || line > kMostLineElements)
    throw Error("bad-operand", cat("it needs a cache line of a power of two up to 256 elements, found ", line));

  const Expr stride = choose(p.plainB, p.b.ld, p.b.inc), tail = p.k % depth;
  std::vector<ir::ExprId> all{isEvenMultiple(p.n, tile).in(p.pool())};
  for (uint64_t group = 1; group < line; ++group)
    all.push_back((p.n <= group * tile || tail >= (stride * (line - group) & (line - 1))).in(p.pool()));
  return {p.pool(), p.pool().junction(ir::Op::And, all)};
}

// The values are the macro tile, the split-K factor and the cluster's two sizes.
Expr clustersDivide(P p, I in) {
  const std::vector<int64_t> v = in.integers(5);
  if (v[3] == 0 || v[4] == 0) throw Error("bad-operand", "it needs cluster sizes other than 0");
  const auto tiles = [](Expr size, int64_t tile) { return cast(Type::I64, ceilOf(f32(size) / tile)); };
  const Expr split = maxOf(choose(p.gsu > 0, p.gsu, v[2]), 1);
  return tiles(p.m, v[0]) % v[3] == 0 && tiles(p.n, v[1]) * split % v[4] == 0;
}

Expr sendsResult(P p) { return p["fused_a2a"] == FusedA2A::GemmA2A; }

// The value is the macro tile's height.
Expr exchangeIsWholeTiles(P p, I in) {
  const Expr world = p["a2a_world_size"], tile = u64(in.integer());
  return in.integer() > 0 && world != 0 && p["a2a_extent"] % (tile * world) == 0 && p.m % tile == 0;
}

Expr resultCanBeSent(P p, I in) {
  const Expr extent = p["a2a_extent"];
  return !sendsResult(p) ||
         (exchangeIsWholeTiles(p, in) && extent != 0 && extent <= p.m && p.batch == 1 &&
          extent / p["a2a_world_size"] / 8 < 1 << 14 && p.d.inc == 1 && p.d.ld % 8 == 0 && p.d.ld / 8 < 1 << 19);
}

// The value is the depth that one round of the exchange brings.
Expr inputCanBeReceived(P p, I in) {
  const Expr world = p["a2a_world_size"];
  const Expr rowBytes = p.k / world * p.matrixBytes(1U, p.b.type);
  return in.integer() > 0 && world != 0 && !p["gsu_coalesced"] && p.batch == 1 &&
         p.k % (world * u64(in.integer())) == 0 && rowBytes / 16 <= 1 << 14 && p.n * rowBytes % 128 == 0 &&
         choose(p.plainB, p.b.inc, p.b.ld) == 1 && choose(p.plainB, p.b.ld, p.b.inc) == p.k;
}

constexpr PredicateDef kLaterRows[] = {
    {"RangeMatching", kLater, label},
    {"PredictionMatching", kLater, label},
    {"GridBasedMatching", kLater, label},

    {"MXBlockA", kLater, [](P p, I in) { return p["mx_block_a"] == u64(in.integer()); }},
    {"MXBlockB", kLater, [](P p, I in) { return p["mx_block_b"] == u64(in.integer()); }},
    {"DataTypeMXSA", kLater, [](P p, I in) { return p["mx_scale_a_type"] == in.named<DataType>(); }},
    {"DataTypeMXSB", kLater, [](P p, I in) { return p["mx_scale_b_type"] == in.named<DataType>(); }},
    {"UseGateResidual", kLater, [](P p, I in) { return in.flag() || !p["use_gate_residual"]; }},
    {"GateResidualDataTypeWhiteList", kLater,
     [](P p, I in) { return !p["use_gate_residual"] || isOneOf(p["gate_type"], in.allNamed<DataType>()); }},
    {"Free1SizeDivByValueLowbitGT1", kLater, [](P p, I in) { return isEvenMultiple(in.only(p.n), in.size()); }},
    {"KRingShiftTailWrapOnly", kLater, ringShiftWrapsInTail},
    {"ClusterDimCheck", kLater, clustersDivide},

    {"FusedGemmA2A", kSince7x, [](P p, I in) { return sendsResult(p) == in.flag(); }},
    {"FusedA2ATileDivisible", kSince7x, [](P p, I in) { return !sendsResult(p) || exchangeIsWholeTiles(p, in); }},

    {"ScaleBlockSizeA", kSince102, [](P p, I in) { return p["scale_block_size_a"] == u64(in.integer()); }},
    {"ScaleZeroPointA", kSince102, [](P p, I in) { return p["scale_zero_point_a"] == in.flag(); }},
    {"Int4EncodingA", kSince102, [](P p, I in) { return p["int4_encoding_a"] == in.named<Int4Encoding>(); }},
    {"FusedA2A", kSince102, [](P p, I in) { return p["fused_a2a"] == in.named<FusedA2A>(); }},
    {"GemmA2AShape", kSince102, resultCanBeSent},
    {"A2AGemmShape", kSince102, inputCanBeReceived},
};

}  // namespace

std::span<const PredicateDef> laterPredicates() { return kLaterRows; }

}  // namespace predjit::frontend
