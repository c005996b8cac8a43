// Works out all that the analytical model needs of a table's tiles, whatever the problem and the device.
#include <array>
#include <map>
#include <numeric>

#include "search/tile_model.hpp"

namespace predjit::search {
namespace {

constexpr int64_t kMaxSide = 1 << 15, kMaxTables = 1 << 16;

struct Instruction {
  int64_t bytes, side, depth, cycles;
  uint32_t onlyArch = 0;
};

// Upstream charges 8 cycles for an instruction that it does not know, so those that take 8 are left out.
constexpr int64_t kUsualCycles = 8;
constexpr Instruction kInstructions[] = {
    {1, 4, 4, 2},   {1, 16, 32, 4}, {1, 32, 4, 16}, {1, 32, 64, 16, kModelledArchs[1]},
    {2, 4, 4, 2},   {2, 16, 16, 4}, {2, 32, 4, 16}, {2, 16, 32, 4, kModelledArchs[1]},
    {4, 4, 1, 2},   {4, 16, 8, 4},  {4, 32, 1, 16}, {4, 16, 32, 4, kModelledArchs[0]},
    {4, 32, 2, 16}, {8, 4, 4, 4},
};

double cyclesOf(const Tile& tile, uint32_t arch, int64_t bytes) {
  const auto* known = std::ranges::find_if(kInstructions, [&](const Instruction& each) {
    return each.bytes == bytes && each.side == tile.i && each.side == tile.j && each.depth == tile.l &&
           (each.onlyArch == 0 || each.onlyArch == arch);
  });
  const auto covers = [](int64_t size, int64_t part) { return part == 0 ? 0 : (size + part - 1) / part; };
  return static_cast<double>((known != std::end(kInstructions) ? known->cycles : kUsualCycles) *
                             covers(tile.x, tile.i) * covers(tile.y, tile.j) * covers(tile.z, tile.l));
}

Tile tileAt(const ir::TableData& table, size_t entry) {
  Tile tile{};
  std::memcpy(&tile, &table.keys[entry * kWidthOf<Tile>], sizeof tile);
  return tile;
}

void setLane(Side& side, uint32_t lane, int64_t size) {
  side.size[lane] = static_cast<double>(size);
  side.inverse[lane] = 1 / static_cast<double>(size);
  side.alignment[lane] = static_cast<double>(size & -size);
}

class TileTableBuilder {
 public:
  explicit TileTableBuilder(const ir::TableData& table) : table_(table), entries_(table.rows.size()) {
    std::map<std::pair<int64_t, int64_t>, std::map<std::array<int64_t, 4>, Entries>> bySides;
    for (uint32_t entry = 0; entry < table.rows.size(); ++entry) {
      const Tile tile = tileAt(table, entry);
      bySides[{tile.x, tile.y}][{tile.z, tile.i, tile.j, tile.l}].push_back(entry);
    }
    std::vector<Column> columns;
    for (auto& [sides, tiles] : bySides) {
      Column& column = columns.emplace_back();
      for (auto& [rest, entries] : tiles) column.push_back(std::move(entries));
    }
    // Columns of about one height leave few places empty.
    std::ranges::stable_sort(columns, std::greater(), &Column::size);
    for (size_t first = 0; first < columns.size(); first += kTileLanes)
      addBlock(std::span(columns).subspan(first, std::min<size_t>(kTileLanes, columns.size() - first)));
  }

  [[nodiscard]] Blob finish(bool fast) const {
    BlobWriter<TileTable> out;
    out.header.fast = fast ? 1 : 0;
    out.header.blockCount = blocks_.size();
    out.header.layerCount = layers_.size();
    for (const Tile& tile : tiles_)
      out.header.mostElements = std::max<int64_t>(out.header.mostElements, (tile.x + tile.y) * tile.z);
    out.header.blocks = out.add(blocks_, Blob::kAlignment);
    std::vector<uint32_t> everyBlock(blocks_.size());
    std::iota(everyBlock.begin(), everyBlock.end(), 0);
    out.header.everyBlock = out.add(everyBlock);
    out.header.layers = out.add(layers_, Blob::kAlignment);
    out.header.slots = out.add(slots_);
    out.header.entries = out.add(entries_);
    std::map<std::vector<double>, Ref<double>> stored;
    for (size_t arch = 0; arch < std::size(kModelledArchs); ++arch) {
      for (uint32_t size = 0; size < kSizeClasses; ++size) {
        const std::vector<double> cycles = cyclesFor(kModelledArchs[arch], 1 << size);
        Ref<double>& column = stored[cycles];
        if (!column) column = out.add(cycles, Blob::kAlignment);
        out.header.cycles[arch][size] = column;
      }
    }
    return std::move(out).finish();
  }

 private:
  using Entries = std::vector<uint32_t>;  // Their tiles differ at most in occupancy, which is in no formula.
  using Column = std::vector<Entries>;    // Their tiles have the same sides.

  [[nodiscard]] std::vector<double> cyclesFor(uint32_t arch, int64_t bytes) const {
    std::vector<double> cycles(tiles_.size() + blocks_.size() * kTileLanes, HUGE_VAL);
    for (size_t block = 0; block < blocks_.size(); ++block) {
      for (size_t slot = blocks_[block].firstLayer * kTileLanes; slot < blocks_[block].endLayer * kTileLanes; ++slot) {
        cycles[slot] = cyclesOf(tiles_[slot], arch, bytes);
        double& least = cycles[tiles_.size() + block * kTileLanes + slot % kTileLanes];
        least = std::min(least, cycles[slot] / static_cast<double>(tiles_[slot].z));
      }
    }
    return cycles;
  }

  void addBlock(std::span<const Column> columns) {
    TileBlock& block = blocks_.emplace_back();
    block.firstLayer = layers_.size();
    block.endLayer = layers_.size() + columns[0].size();
    for (size_t height = 0; height < columns[0].size(); ++height) {
      TileLayer& layer = layers_.emplace_back();
      for (uint32_t lane = 0; lane < kTileLanes; ++lane) {
        const Column& column = columns[std::min<size_t>(lane, columns.size() - 1)];
        const bool empty = lane >= columns.size() || height >= column.size();
        const Tile tile = tileAt(table_, column[empty ? 0 : height][0]);
        setLane(block.x, lane, tile.x);
        setLane(block.y, lane, tile.y);
        setLane(layer.z, lane, tile.z);
        if (static_cast<double>(tile.z) > block.deepest.size[lane]) setLane(block.deepest, lane, tile.z);
        block.widest = std::max(block.widest, static_cast<double>(std::max(tile.x, tile.y) * tile.z));
        layer.elements[lane] = empty ? 0x1p32 : static_cast<double>((tile.x + tile.y) * tile.z);
        layer.weight[lane] = tile.z == 512 ? 1.5 : 1;
        addSlot(tile, empty ? Entries() : column[height]);
      }
    }
  }

  void addSlot(const Tile& tile, const Entries& entries) {
    std::map<int64_t, uint32_t> firsts;
    for (const uint32_t entry : entries) {
      entries_[entry] = {static_cast<uint32_t>(slots_.size()),
                         firsts.try_emplace(tileAt(table_, entry).occupancy, entry).first->second};
    }
    const auto traffic = static_cast<double>(tile.x * tile.z + tile.y * tile.z + tile.x * tile.y);
    slots_.push_back({static_cast<double>(2 * tile.x * tile.y * tile.z) / traffic,
                      static_cast<uint32_t>(entries.size()), firsts.size() == 1 ? entries[0] : kNoEntry});
    tiles_.push_back(tile);
  }

  const ir::TableData& table_;
  std::vector<TileBlock> blocks_;
  std::vector<TileLayer> layers_;
  std::vector<TileSlot> slots_;
  std::vector<Tile> tiles_;  // Of each slot.
  std::vector<TileEntry> entries_;
};

}  // namespace

void validatePrediction(const ir::Node& node) {
  requireRowForEachEntry(node);
  const std::vector<double>& model = node.table->model;
  require(model.size() == 1 && model[0] >= 0 && model[0] < kMaxTables,
          cat("a file can have at most ", kMaxTables, " Prediction tables, and the model of each is its number"));
  if (node.search == ir::Search::HostRanked) return;
  require(node.keys.size() == kWidthOf<PredictionQuery>, cat("it needs ", kWidthOf<PredictionQuery>, " keys"));
  for (size_t entry = 0; entry < node.rows.size(); ++entry) {
    const Tile tile = tileAt(*node.table, entry);
    if (std::min({tile.x, tile.y, tile.z, tile.i + (tile.i == 0), tile.j + (tile.j == 0), tile.l + (tile.l == 0)}) <
            1 ||
        std::max({tile.x, tile.y, tile.z, tile.i, tile.j, tile.l}) > kMaxSide) {
      require(false, cat("the macroTile, depthU and matrixInstruction of solution ", tile.solution,
                         " must be from 1 to ", kMaxSide));
    }
  }
}

void addPrediction(IndexWriter& index, const ir::Node& node, bool fast) {
  std::vector<int64_t> solutions;
  for (size_t i = 0; i < node.table->keys.size(); i += index.header.width) solutions.push_back(node.table->keys[i]);
  index.header.width = 1;
  index.header.keys = index.add(solutions);
  if (node.search == ir::Search::Prediction)
    index.header.own = index.add<BlobHeader>(TileTableBuilder(*node.table).finish(fast));
}

}  // namespace predjit::search
