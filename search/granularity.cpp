// GranularitySelection: a passing exact entry, or else the passing row of the highest projected speed. The keys are
// m, n, batch, k and the CU count, and entries have the first four. For each row the model has a Shape, and then its
// ideal speeds as (k, speed) by rising k.
#include <cmath>

#include "search/exact.hpp"
#include "search/searches.hpp"

namespace predjit::search {
namespace {

struct Shape {
  double tileRows, tileColumns, threadsX, threadsY, threadsZ, split, packedBatch, ideals;
};
constexpr size_t kShapeSize = sizeof(Shape) / sizeof(double);

Shape shapeAt(const double* model) {
  Shape shape{};
  std::memcpy(&shape, model, sizeof shape);
  return shape;
}

// How full the last of some units is. Upstream works this out in single precision.
double granularity(double units) { return static_cast<float>(units) / std::ceil(static_cast<float>(units)); }

double idealSpeed(const double* ideals, size_t count, double k) {
  double speed = 0, least = INT32_MAX;
  for (size_t i = 0; i < count; ++i) {
    // Upstream holds the gap in an int, and x86 turns one that is too large into the least.
    const double gap = std::abs(ideals[2 * i] - k), measure = gap > INT32_MAX ? INT32_MIN : gap;
    if (measure < least) {
      least = measure;
      speed = ideals[2 * i + 1];
    }
  }
  return speed;
}

double efficiency(const Shape& shape, Key key) {
  constexpr double kWaveSize = 64, kSimdsPerCu = 4;
  const auto size = [&](int i) { return static_cast<double>(static_cast<uint64_t>(key[i])); };
  const auto packed = static_cast<int>(shape.packedBatch);
  const double down = size(0) * ((packed & 1) != 0 ? size(2) : 1) / shape.tileRows;
  const double across = size(1) * ((packed & 2) != 0 ? size(2) : 1) / shape.tileColumns;
  const double tilesPerCu =
      (packed == 0 ? size(2) : 1) * std::ceil(down) * std::ceil(across) / (size(4) / shape.split / shape.threadsZ);
  const double waves =
      std::floor(tilesPerCu + 1) * shape.threadsX * shape.threadsY * shape.threadsZ / kWaveSize / kSimdsPerCu;
  return granularity(down) * granularity(across) * granularity(tilesPerCu) * std::min(1.0, waves);
}

}  // namespace

void validateGranularity(const ir::Node& node) {
  require(node.keys.size() == 5, "it needs five keys");
  std::span<const double> model = node.table->model;
  for (size_t row = 0; row < node.rows.size(); ++row) {
    require(model.size() >= kShapeSize, "a row has no shape");
    const Shape shape = shapeAt(model.data());
    require(shape.packedBatch >= 0 && shape.packedBatch <= 3, "packBatchDims must be from 0 to 3");
    require(shape.ideals >= 0 && 2 * shape.ideals <= static_cast<double>(model.size() - kShapeSize),
            "a row lacks ideals");
    model = model.subspan(kShapeSize + 2 * static_cast<size_t>(shape.ideals));
  }
}

Solution bestByGranularity(const Index& index, Key key, Judge& judge) {
  Solution best = exactMatch(index, key, judge);
  if (best) return best;
  double fastest = 0;
  const double* model = index.at(index.model);
  for (uint32_t row = 0; row < index.rowCount; ++row) {
    const Shape shape = shapeAt(model);
    const auto ideals = static_cast<size_t>(shape.ideals);
    const double speed = idealSpeed(model + kShapeSize, ideals, static_cast<double>(static_cast<uint64_t>(key[3]))) *
                         efficiency(shape, key);
    if (const Solution found = speed > fastest ? judge.ask(row, kNoEntry) : Solution{}) {
      best = found;
      fastest = speed;
    }
    model += kShapeSize + 2 * ideals;
  }
  return best;
}

}  // namespace predjit::search
