// MLPClassification: a small residual network scores every solution. The keys are m, n, batch and k as f32. There is
// a row for each entry, by rising index, and an entry's key is the position of its score. The model has the features'
// means and scales, and then the layers: three for each block, and a last one. A layer is its numbers of inputs and of
// outputs, a row of weights for each output, and the biases.
#include <array>
#include <cmath>

#include "ir/arithmetic.hpp"
#include "search/scratch.hpp"
#include "search/searches.hpp"

namespace predjit::search {
namespace {

constexpr uint32_t kFeatures = 12, kMaxWidth = 1 << 16;

// Outputs are computed side by side, each summed in the order of its inputs.
constexpr uint32_t kVectors = 4, kLanes = 8, kAtOnce = kVectors * kLanes;
using Floats = float __attribute__((vector_size(kLanes * 4)));

// No array here is aligned for a vector.
[[gnu::always_inline]] inline void loadLanes(Floats& into, const float* from) { std::memcpy(&into, from, sizeof into); }

struct Layer {
  uint32_t inputs, outputs;
  Ref<float> numbers;  ///< For each kAtOnce outputs: their weights for each input, and then their biases.
};

struct Network : BlobHeader {
  Ref<float> scaler;
  Ref<Layer> layers;
  uint32_t layerCount = 0, width = 0;
};

struct ModelLayer {
  uint32_t inputs, outputs;
  std::span<const double> weights, biases;
};

std::vector<ModelLayer> layersOf(std::span<const double> model) {
  const auto take = [&](size_t count) {
    require(count <= model.size(), "its network is incomplete");
    return std::exchange(model, model.subspan(count)).first(count);
  };
  const auto takeWidth = [&] {
    const double width = take(1)[0];
    require(width >= 1 && width <= kMaxWidth, cat("a layer must have from 1 to ", kMaxWidth, " inputs and outputs"));
    return static_cast<uint32_t>(width);
  };
  take(2 * kFeatures);
  std::vector<ModelLayer> layers;
  while (!model.empty()) {
    const uint32_t inputs = takeWidth(), outputs = takeWidth();
    layers.push_back({inputs, outputs, take(size_t{inputs} * outputs), take(outputs)});
  }
  return layers;
}

std::array<float, kFeatures> featuresOf(Key key) {
  const auto capped = [&](int i, float cap) { return std::max(0.0F, std::min(cap, ir::fromBits<float>(key[i]))); };
  const auto rest = [](float size) { return static_cast<float>(static_cast<int>(size) % 256); };
  const float m = capped(0, 16384), n = capped(1, 16384), batch = capped(2, 32), k = capped(3, 16384);
  const auto work = static_cast<float>(m * n * k / 1e9), reads = static_cast<float>((m * n + m * k + k * n) / 1e6);
  return {m, n, k, batch, std::log(m * n), rest(m), rest(n), rest(k), rest(batch), work, reads, work / reads};
}

// Writes the layer's outputs. If `rectifies`, it first adds `skip`, unless that is null, and then cuts them off at 0.
[[gnu::always_inline]] inline void apply(const Network& network, const Layer& layer, const float* in, float* out,
                                         bool rectifies = false, const float* skip = nullptr) {
  const float* numbers = network.at(layer.numbers);
  Floats loaded;
  for (uint32_t first = 0; first < layer.outputs; first += kAtOnce, numbers += kAtOnce) {
    Floats sums[kVectors] = {};
    for (uint32_t input = 0; input < layer.inputs; ++input, numbers += kAtOnce) {
#pragma GCC unroll 4
      for (uint32_t i = 0; i < kVectors; ++i) {
        loadLanes(loaded, numbers + i * kLanes);
        sums[i] += loaded * in[input];
      }
    }
#pragma GCC unroll 4
    for (uint32_t i = 0; i < kVectors; ++i) {
      loadLanes(loaded, numbers + i * kLanes);
      Floats sum = sums[i] + loaded;
      if (skip != nullptr) {
        loadLanes(loaded, skip + first + i * kLanes);
        sum += loaded;
      }
      if (rectifies) sum = sum > 0 ? sum : Floats{};
      std::memcpy(out + first + i * kLanes, &sum, sizeof sum);
    }
  }
}

// `space` has three arrays of the network's width. The inputs are in the first, and the scores end in the second.
[[gnu::always_inline]] inline void score(const Network& network, float* space) {
  float *const hidden = space + network.width, *const skip = hidden + network.width;
  const Layer *layer = network.at(network.layers), *const last = layer + network.layerCount - 1;
  for (; layer != last; layer += 3) {
    apply(network, layer[0], space, hidden, true);
    apply(network, layer[2], space, skip);
    apply(network, layer[1], hidden, space, true, skip);
  }
  apply(network, *last, space, hidden);
}

#if defined(__x86_64__)
[[gnu::target("avx2")]] void scoreWithAvx2(const Network& network, float* space) { score(network, space); }
#endif

void scoreOnHost(const Network& network, float* space) {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2")) return scoreWithAvx2(network, space);
#endif
  score(network, space);
}

// A number that rises with the score and, among equal scores, falls with the entry. NaN is the worst score.
uint64_t meritOf(float score, uint32_t entry) {
  const auto bits = std::bit_cast<int32_t>(std::isnan(score) ? -HUGE_VALF : score + 0.0F);
  return uint64_t{static_cast<uint32_t>(bits ^ (bits >> 31 | INT32_MIN))} << 32 | ~entry;
}

}  // namespace

void validateNetwork(const ir::Node& node) {
  requireRowForEachEntry(node);
  require(node.keys.size() == 4, "it needs four features: m, n, batch and k");
  const std::vector<ModelLayer> layers = layersOf(node.table->model);
  require(layers.size() % 3 == 1, "its network needs three layers for each block, and one more");
  require(std::ranges::count(std::span(node.table->model).subspan(kFeatures, kFeatures), 0) == 0, "a scale is 0");
  uint32_t width = kFeatures;
  for (size_t i = 0; i < layers.size(); i += 3) {
    const bool last = i + 1 == layers.size();
    require(layers[i].inputs == width &&
                (last || (layers[i + 1].inputs == layers[i].outputs && layers[i + 2].inputs == width &&
                          layers[i + 2].outputs == layers[i + 1].outputs)),
            "the sizes of its network's layers do not agree");
    width = layers[last ? i : i + 1].outputs;
  }
  require(std::ranges::all_of(node.table->keys, [&](int64_t position) { return position >= 0 && position < width; }),
          "a solution's libraryLogicIndex is not the position of one of its network's scores");
}

void addNetwork(IndexWriter& index, const ir::Node& node) {
  const std::vector<double>& model = node.table->model;
  BlobWriter<Network> network;
  network.header.scaler = network.add(std::vector<float>(model.begin(), model.begin() + 2 * kFeatures));
  std::vector<Layer> layers;
  for (const auto& [inputs, outputs, weights, biases] : layersOf(model)) {
    const uint32_t width = (outputs + kAtOnce - 1) / kAtOnce * kAtOnce;
    std::vector<float> numbers(size_t{width} * (inputs + 1));
    for (size_t output = 0; output < outputs; ++output) {
      float* column = &numbers[output / kAtOnce * kAtOnce * (inputs + 1) + output % kAtOnce];
      for (size_t input = 0; input <= inputs; ++input)
        column[input * kAtOnce] =
            static_cast<float>(input < inputs ? weights[output * inputs + input] : biases[output]);
    }
    layers.push_back({inputs, outputs, network.add(numbers, Blob::kAlignment)});
    network.header.width = std::max(network.header.width, width);
  }
  network.header.layerCount = layers.size();
  network.header.layers = network.add(layers);
  index.header.keys = index.add(node.table->keys);
  index.header.own = index.add<BlobHeader>(std::move(network).finish());
}

// Upstream sorts only as many as were asked for, and after a rejection goes on through the rest as that left them.
uint32_t rankByNetwork(const Index& index, Key key, Judge& judge, std::span<Solution> out) {
  const auto& network = static_cast<const Network&>(*index.at(index.own));
  Scratch scratch(sizeof(uint64_t) * index.entries + sizeof(float) * 3 * network.width);
  const std::span merits(scratch.take<uint64_t>(index.entries), index.entries);
  auto* const space = scratch.take<float>(3 * network.width);
  const std::array<float, kFeatures> features = featuresOf(key);
  const float* scaler = network.at(network.scaler);
  for (uint32_t i = 0; i < kFeatures; ++i) space[i] = (features[i] - scaler[i]) / scaler[kFeatures + i];
  scoreOnHost(network, space);

  const float* scores = space + network.width;
  for (uint32_t entry = 0; entry < index.entries; ++entry) merits[entry] = meritOf(scores[*index.keyOf(entry)], entry);
  std::partial_sort(merits.begin(), merits.begin() + std::min(out.size(), merits.size()), merits.end(), std::greater());
  uint32_t count = 0;
  for (size_t i = 0; i < merits.size() && count < out.size(); ++i) {
    const auto entry = static_cast<uint32_t>(~merits[i]);
    count += only(judge.ask(entry, kNoEntry), out.subspan(count));
  }
  return count;
}

}  // namespace predjit::search
