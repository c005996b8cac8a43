// The bench tools' YAML suites. A test is a map; it stands for every combination of the elements of its lists, and
// a map within it adds its keys to the test's.
#include <map>
#include <set>

#include "frontend/format/yaml_parser.hpp"
#include "frontend/workload/formats.hpp"
#include "frontend/workload/text.hpp"
#include "ir/limits.hpp"

namespace predjit::workload {
namespace {

constexpr char kUndefined = '$';
constexpr uint64_t kMostCombinations = 1U << 24, kMostTestValues = 4096;
constexpr uint64_t kMostAnchors = 2048;  // libyaml finds one by a scan.

// A suite may use aliases from files that it includes. Each becomes plain text, so that the rest can be read.
void defuseAliases(std::string& text) {
  std::set<std::string_view> anchors;
  for (size_t at = text.find_first_of("&*", 1); at != kNowhere; at = text.find_first_of("&*", at + 1)) {
    if (!isSpace(text[at - 1]) && text[at - 1] != '[' && text[at - 1] != ',') continue;
    const auto end = std::find_if_not(text.begin() + at + 1, text.end(),
                                      [](char c) { return isLetter(c) || isDigit(c) || c == '_' || c == '-'; });
    const std::string_view name(text.begin() + at + 1, end);
    if (text[at] == '&') anchors.insert(name);
    if (text[at] == '*' && !anchors.contains(name)) text[at] = kUndefined;
  }
}

// libyaml's loader has no limits of its own.
void checkSize(std::string_view text, Place& place) {
  uint64_t depth = 0, values = 0, anchors = 0;
  frontend::YamlParser(text).forEachEvent(place, [&](const yaml_event_t& event) {
    if (event.type == YAML_SEQUENCE_END_EVENT || event.type == YAML_MAPPING_END_EVENT) return void(--depth);
    if (event.type == YAML_SEQUENCE_START_EVENT || event.type == YAML_MAPPING_START_EVENT) ++depth;
    limits::check(depth, limits::kNesting, "levels of nesting");
    limits::check(++values, limits::kValueElements, "values in a suite");
    if (frontend::anchorOf(event) != nullptr) limits::check(++anchors, kMostAnchors, "anchors in a suite");
  });
}

std::string_view textOf(const yaml_node_t& node) {
  if (node.type != YAML_SCALAR_NODE) return {};
  return {reinterpret_cast<const char*>(node.data.scalar.value), node.data.scalar.length};
}
std::span<const yaml_node_pair_t> pairsOf(const yaml_node_t& node) {
  if (node.type != YAML_MAPPING_NODE) return {};
  return {node.data.mapping.pairs.start, node.data.mapping.pairs.top};
}
std::span<const yaml_node_item_t> itemsOf(const yaml_node_t& node) {
  if (node.type != YAML_SEQUENCE_NODE) return {};
  return {node.data.sequence.items.start, node.data.sequence.items.top};
}

}  // namespace

class SuiteReader::Tests {
 public:
  Tests(std::string text, uint64_t firstLine) : text_(std::move(text)), firstLine_(firstLine) {
    for (std::string_view rest = text_; !rest.empty();) lines_.push_back(cut(rest, '\n'));
    load();
    if (const yaml_node_t* root = yaml_document_get_root_node(&document_)) {
      for (const yaml_node_pair_t& pair : pairsOf(*root)) {
        if (is(textOf(node(pair.key)), "tests")) tests_ = &node(pair.value);
      }
    }
  }
  Tests(const Tests&) = delete;
  Tests& operator=(const Tests&) = delete;
  ~Tests() { yaml_document_delete(&document_); }

  Verdict next(Reading& reading) {
    if (tests_ == nullptr) return Verdict::Unknown;
    const yaml_node_t& tests = *std::exchange(tests_, nullptr);  // So that passing a limit ends the suite.
    if (extents_.empty()) extentOf("", tests, 0);
    used_ = 0;
    values_.clear();
    undefined_ = {};
    sizeLine_ = tests.start_mark.line;
    visit(reading, "", tests);
    // Turn the last list that has elements left, as an odometer does.
    while (!choices_.empty() && ++choices_.back().taken == choices_.back().count) choices_.pop_back();
    if (!choices_.empty()) tests_ = &tests;

    reading.begin(firstLine_ + sizeLine_, sizeLine_ < lines_.size() ? lines_[sizeLine_] : "");
    Call& call = reading.entry.call;
    for (const auto& [key, value] : values_) call.set(key, value);
    const std::string_view function = call.text(Key::Function);
    if (values_.empty() || (!function.empty() && !is(function, "matmul") && !rocblasName(function))) {
      return Verdict::Other;
    }
    reading.entry.format = Format::Suite;
    if (!undefined_.empty()) {
      reading.typeHint = cat(" (the alias *", undefined_, " is not defined in this file)");
    }
    call.erase(Key::Grouped);  // Here it is a number of copies.
    return Verdict::Call;
  }

 private:
  struct Choice {
    size_t taken, count;
  };

  // What a value stands for: its combinations, and the values and the levels that the largest of them takes.
  struct Extent {
    uint64_t combinations = 1, values = 1, levels = 1;
  };

  void load() {
    Place place{.line = 1};
    try {
      std::string defused = text_;
      defuseAliases(defused);
      checkSize(defused, place);
      frontend::YamlParser(defused).load(document_, place);
    } catch (const Error& error) {
      throw located(error, place.line - 1, place.column);
    }
  }

  // `line` counts from 0 at the start of the suite.
  [[nodiscard]] Error located(const Error& error, size_t line, size_t column) const {
    return error.at({.line = firstLine_ + line,
                     .column = column,
                     .sourceLine = std::string(line < lines_.size() ? lines_[line] : "")});
  }

  void checkAt(const yaml_node_t& value, uint64_t amount, uint64_t limit, std::string_view what) const try {
    limits::check(amount, limit, what);
  } catch (const Error& error) {
    throw located(error, value.start_mark.line, value.start_mark.column + 1);
  }

  // What a map merges in with `<<`, and then its own pairs. The tools' scripts load a suite with PyYAML, for which a
  // key of the map's own hides a merged one, and one of an earlier map in the list hides that of a later.
  std::span<const yaml_node_pair_t> mergedPairsOf(const yaml_node_t& map, uint32_t depth = 0) {
    const auto nameIn = [&](const yaml_node_pair_t& pair) { return textOf(node(pair.key)); };
    if (const auto known = merged_.find(&map); known != merged_.end()) return known->second;
    if (std::ranges::count(pairsOf(map), "<<", nameIn) == 0) return pairsOf(map);
    checkAt(map, depth, limits::kNesting, "levels of nesting");
    std::set<std::string_view> names;
    for (const yaml_node_pair_t& pair : pairsOf(map)) names.insert(nameIn(pair));
    std::vector<yaml_node_pair_t> all, own;
    for (const yaml_node_pair_t& pair : pairsOf(map)) {
      if (nameIn(pair) != "<<") {
        own.push_back(pair);
        continue;
      }
      const std::span list = itemsOf(node(pair.value));
      for (const int source : list.empty() ? std::span(&pair.value, 1) : list) {
        checkAt(map, ++mergedCount_, limits::kValueElements, "merged values in a suite");
        if (node(source).type != YAML_MAPPING_NODE) all.push_back({pair.key, source});  // An undefined alias.
        for (const yaml_node_pair_t& part : mergedPairsOf(node(source), depth + 1)) {
          ++mergedCount_;
          if (nameIn(part) == "<<" || names.insert(nameIn(part)).second) all.push_back(part);
        }
      }
    }
    all.insert(all.end(), own.begin(), own.end());
    return merged_[&map] = std::move(all);
  }

  // Follows `visit`, but takes each value once, so that a suite past the limits is refused before its first problem.
  Extent extentOf(std::string_view name, const yaml_node_t& value, uint32_t depth) {
    const std::optional<Key> key = keyNamed(name);
    const std::span items = itemsOf(value);
    const std::span pairs = mergedPairsOf(value);
    if (key == Key::Ignored || (items.empty() && pairs.empty())) return {};
    const auto check = [&](const Extent& extent) {
      checkAt(value, depth + extent.levels, limits::kNesting, "levels of nesting");
      checkAt(value, extent.combinations, kMostCombinations, "problems in a suite");
      checkAt(value, extent.values, kMostTestValues, "values in a test");
      return extent;
    };
    const std::pair id(&value, key == Key::Function);
    if (const auto known = extents_.find(id); known != extents_.end()) return check(known->second);

    const bool chooses = !items.empty() || key == Key::Function;
    Extent all = check({.combinations = chooses ? 0U : 1U});
    const auto add = [&](std::string_view partName, int part) {
      const Extent one = extentOf(partName, node(part), depth + 1);
      all = check({chooses ? all.combinations + one.combinations : all.combinations * one.combinations,
                   chooses ? std::max(all.values, one.values + 1) : all.values + one.values,
                   std::max(all.levels, one.levels + 1)});
    };
    for (const yaml_node_item_t item : items) add(name, item);
    for (const yaml_node_pair_t& pair : pairs) add(chooses ? "" : textOf(node(pair.key)), pair.value);
    return extents_[id] = all;
  }

  const yaml_node_t& node(int id) { return *yaml_document_get_node(&document_, id); }

  void visit(Reading& reading, std::string_view name, const yaml_node_t& value) {
    const std::optional<Key> key = keyNamed(name);
    if (key == Key::Ignored) return;
    if (const std::span items = itemsOf(value); !items.empty()) {
      if (used_ == choices_.size()) choices_.push_back({0, items.size()});
      return visit(reading, name, node(items[choices_[used_++].taken]));
    }
    const std::span pairs = mergedPairsOf(value);
    if (key == Key::Function && !pairs.empty()) {  // Each function has its own types.
      if (used_ == choices_.size()) choices_.push_back({0, pairs.size()});
      const yaml_node_pair_t& pair = pairs[choices_[used_++].taken];
      values_.emplace_back(Key::Function, textOf(node(pair.key)));
      return visit(reading, "", node(pair.value));
    }
    // A later value wins.
    for (const yaml_node_pair_t& pair : pairs) visit(reading, textOf(node(pair.key)), node(pair.value));

    const std::string_view text = textOf(value);
    if (text.starts_with(kUndefined)) {
      undefined_ = text.substr(1);
      reading.note(cat("the alias *", undefined_, " is not defined in the file, so its values are left out"));
    } else if (!text.empty() && !name.empty()) {
      values_.emplace_back(reading.key(name, "key"), text);
      if (key == Key::M) sizeLine_ = value.start_mark.line;
    }
  }

  std::string text_;
  uint64_t firstLine_;
  std::vector<std::string_view> lines_;
  yaml_document_t document_{};
  const yaml_node_t* tests_ = nullptr;                             // Null after the last combination.
  std::map<std::pair<const yaml_node_t*, bool>, Extent> extents_;  // By value, and whether it names functions.
  std::map<const yaml_node_t*, std::vector<yaml_node_pair_t>> merged_;
  uint64_t mergedCount_ = 0;

  // Of the combination at hand: which element of each list that it meets, in order, and what it comes to.
  std::vector<Choice> choices_;
  size_t used_ = 0, sizeLine_ = 0;
  std::vector<std::pair<Key, std::string_view>> values_;
  std::string_view undefined_;
};

bool SuiteReader::startsAt(std::string_view line) {
  return is(line, "tests:") || is(line, "definitions:") || (startsWith(line, "include:") && endsWith(line, ".yaml"));
}

SuiteReader::SuiteReader(Reading& reading, std::string_view first) {
  const uint64_t firstLine = reading.lines.number();
  std::string text(first);
  reading.entry.text = {};  // Reading on may move it.
  while (const std::optional<std::string_view> line = reading.lines.next()) {
    limits::check(text.size(), limits::kValueBytes, "bytes in a suite");
    (text += '\n') += *line;
  }
  tests_ = std::make_unique<Tests>(std::move(text), firstLine);
}

SuiteReader::~SuiteReader() = default;

Verdict SuiteReader::next(Reading& reading) { return tests_->next(reading); }

}  // namespace predjit::workload
