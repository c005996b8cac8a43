// Explanations for programs. docs/explain.md lists the keys.
#include "predjit/explain.hpp"

namespace predjit {
namespace {

// A map that leaves out what is absent.
class Fields {
 public:
  Fields& add(const char* key, Value value) {
    map_.emplace_back(key, std::move(value));
    return *this;
  }
  Fields& text(const char* key, const std::string& text) { return text.empty() ? *this : add(key, text); }
  template <class T>
  Fields& maybe(const char* key, const std::optional<T>& value) {
    return value ? add(key, *value) : *this;
  }
  Value done() { return std::move(map_); }

 private:
  Value::Map map_;
};

template <class Item>
Value listOf(const std::vector<Item>& items);

Value toValue(int64_t number) { return number; }
Value toValue(const std::string& text) { return text; }

Value toValue(const Failure& failure) {
  Fields fields;
  fields.text("name", failure.name).text("predicate", failure.predicate);
  if (!failure.tree.isNull()) fields.add("tree", failure.tree);
  if (failure.negated) fields.add("negated", true);
  return fields.add("reason", failure.reason).add("values", failure.values).maybe("member", failure.member).done();
}

Fields fieldsOf(const KernelReference& kernel) {
  Fields fields;
  fields.add("solution", kernel.solution ? Value(kernel.solution.index) : Value());
  return fields.text("kernel", kernel.name)
      .text("file", kernel.file)
      .maybe("library_logic_index", kernel.libraryLogicIndex);
}

Fields fieldsOf(const RowReference& place) {
  Fields fields;
  fields.text("file", place.file).add("node", place.node).maybe("row", place.row).add("rows", place.rows);
  fields.text("condition", place.condition);
  if (!place.entry) return fields;
  fields.add("entry", place.entry->position).add("entries", place.entries).add("key", listOf(place.entry->key));
  return fields.add("query", place.query).maybe("distance", place.entry->distance).text("measure", place.measure);
}

Value toValue(const RowReference& place) { return fieldsOf(place).done(); }

Value toValue(const Rejection& rejection) {
  Fields fields = fieldsOf(rejection.place);
  if (rejection.solution) fields.add("solution", rejection.solution.index);
  return fields.add("decisive", rejection.decisive).add("failures", listOf(rejection.failures)).done();
}

Value toValue(const Reason& reason) {
  return Fields().text("name", reason.name).add("reason", reason.text).add("count", reason.count).done();
}

Value toValue(const Change& change) {
  Fields fields;
  fields.add("field", change.field).add("from", change.from).add("to", change.to).maybe("member", change.member);
  return (change.follows ? fields.add("follows", true) : fields).done();
}

Value toValue(const std::vector<Change>& changes) { return Fields().add("changes", listOf(changes)).done(); }

Value toValue(const Suggestion& suggestion) {
  return fieldsOf(suggestion.kernel).text("match", suggestion.match).add("changes", listOf(suggestion.changes)).done();
}

Value toValue(const SolutionVerdict& verdict) {
  constexpr const char* kOutcomes[] = {"chosen", "rejected", "unreached", "outranked", "unlisted"};
  Fields fields = fieldsOf(verdict.kernel);
  fields.add("outcome", kOutcomes[static_cast<int>(verdict.outcome)]);
  fields.add("failures", listOf(verdict.failures)).add("obstacles", listOf(verdict.obstacles));
  return (verdict.place ? fields.add("place", toValue(*verdict.place)) : fields).done();
}

template <class Item>
Value listOf(const std::vector<Item>& items) {
  Value::List list;
  list.reserve(items.size());
  for (const Item& item : items) list.push_back(toValue(item));
  return list;
}

}  // namespace

Value Explanation::value(bool verbose) const {
  std::vector<Rejection> nearest;
  nearest.reserve(closest.size());
  for (const uint32_t position : closest) nearest.push_back(rejections[position]);
  Fields fields = fieldsOf(kernel);
  fields.text("match", match).add("path", listOf(path)).add("missed_tables", listOf(missedTables));
  fields.add("reasons", listOf(reasons)).add("rejections", listOf(verbose ? rejections : nearest));
  fields.add("suggestions", listOf(suggestions));
  if (!notes.empty()) fields.add("notes", listOf(notes));
  return (verdict ? fields.add("verdict", toValue(*verdict)) : fields).done();
}

Value PredicateExplanation::value() const {
  return Fields().add("holds", holds).add("failures", listOf(failures)).add("suggestions", listOf(suggestions)).done();
}

}  // namespace predjit
