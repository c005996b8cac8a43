// The numbers that tables take as keys, and the f32 features that decision trees test.
#include "frontend/tensile/predicate_table.hpp"

namespace predjit::frontend {
namespace {

float scale(const Value& value) { return static_cast<float>(value.asDouble()); }
Expr granularity(Expr tiles) { return tiles / ceilOf(tiles); }

Expr tilesPerCu(P p, I in) {
  const Value& scales = in.value();
  return ceilOf(f32(p.m) * scale(scales.at("mt0"))) * ceilOf(f32(p.n) * scale(scales.at("mt1"))) *
         scale(scales.at("cus"));
}

constexpr PredicateDef kPropertyRows[] = {
    {"FreeSizeA", kEvery, [](P p, I in) { return in.only(p.m); }, kTableKey | kTreeFeature},
    {"FreeSizeB", kEvery, [](P p, I in) { return in.only(p.n); }, kTableKey | kTreeFeature},
    {"BatchSize", kEvery, [](P p, I in) { return in.only(p.batch); }, kTableKey | kTreeFeature},
    {"BoundSize", kEvery, [](P p, I in) { return in.only(p.k); }, kTableKey | kTreeFeature},
    {"AStride", kEvery, [](P p, I in) { return p.a.stride(in.index()); }, kTableKey},
    {"BStride", kEvery, [](P p, I in) { return p.b.stride(in.index()); }, kTableKey},
    {"CStride", kEvery, [](P p, I in) { return p.c.stride(in.index()); }, kTableKey},
    {"DStride", kEvery, [](P p, I in) { return p.d.stride(in.index()); }, kTableKey},

    {"Tile0Granularity", kEvery, [](P p, I in) { return granularity(f32(p.m) * scale(in.value())); }, kTreeFeature},
    {"Tile1Granularity", kEvery, [](P p, I in) { return granularity(f32(p.n) * scale(in.value())); }, kTreeFeature},
    {"CUGranularity", kEvery, [](P p, I in) { return granularity(tilesPerCu(p, in)); }, kTreeFeature},
    {"WavesPerSIMD", kEvery, [](P p, I in) { return ceilOf(tilesPerCu(p, in)) * scale(in.value().at("ws")); },
     kTreeFeature},
    // Upstream takes n twice.
    {"ProblemScaleMeasure", kTensile, [](P p, I) { return p.n * p.n * p.batch; }, kTreeFeature},
};

}  // namespace

std::span<const PredicateDef> properties() { return kPropertyRows; }

}  // namespace predjit::frontend
