// The public entry points.
#include "predjit/explain.hpp"

#include <algorithm>

#include "predjit/rows.hpp"
#include "predjit/selector.hpp"
#include "runtime/explain/inquiry.hpp"

namespace predjit {
namespace {

using runtime::Bytes;

// Each flag becomes 0 or 1, as the search for changes compares problems by their bytes and reads flags as bools.
Bytes memberOf(const Problem& problem) {
  Bytes bytes = runtime::bytesOf(&problem, problemSchema());
  for (const Field& field : problemSchema().fields()) {
    if (field.storage == Storage::Bool) bytes[field.offset] &= std::byte{1};
  }
  return bytes;
}

Explanation explainQuery(runtime::Inquiry&& inquiry, ExplainOptions options) {
  Explanation out;
  const runtime::Leads leads = account(inquiry, out);
  const int32_t forced = inquiry.dispatcher().context(inquiry.query()).option.solution_index;
  if (inquiry.query() == Query::Best && forced >= 0) {
    out.notes.push_back(cat("solution ", forced, " is forced, by TENSILE_SOLUTION_INDEX or its option"));
    options.solution = options.solution.value_or(forced);
  }
  const auto conditions = options.solution ? judge(inquiry, *options.solution, out) : std::vector<runtime::Condition>();
  if (options.suggestions == 0) return out;
  out.suggestions = options.solution ? suggestToMeet(inquiry, conditions, options.suggestions)
                                     : suggestAnswers(inquiry, leads, options.suggestions);
  return out;
}

Query singleQuery(const ExplainOptions& options, Query usual) {
  const Query query = options.query.value_or(usual);
  if (query != Query::Best && query != Query::Top)
    throw Error("bad-argument", "only the queries Best and Top can be explained for one problem");
  return query;
}

}  // namespace

Explanation explain(const Selector& selector, const Problem& problem, const ExplainOptions& options) {
  return explainQuery({selector, singleQuery(options, selector.pickQuery()), {memberOf(problem)}}, options);
}

Explanation explainGroup(const Selector& selector, std::span<const Problem> group, const ExplainOptions& options) {
  if (options.query.value_or(Query::GroupTop) != Query::GroupTop)
    throw Error("bad-argument", "only the query GroupTop can be explained for a group");
  selector.topGrouped(group, {});  // It refuses an empty group, and a library that has none.
  std::vector<Bytes> members;
  for (const Problem& problem : group) members.push_back(memberOf(problem));
  return explainQuery({selector, Query::GroupTop, std::move(members)}, options);
}

Explanation explain(const AnyRowSelector& selector, const void* subject, const ExplainOptions& options) {
  const Schema& schema = selector.dispatcher().store().load(0).module.pool->schema(ir::Space::Subject);
  return explainQuery({selector.dispatcher(), singleQuery(options, Query::Best), {runtime::bytesOf(subject, schema)}},
                      options);
}

PredicateExplanation explain(const AnyFunction& predicate, const void* subject) {
  if (predicate.type() != Type::Bool) throw Error("bad-argument", "a property has a value, and no verdict to explain");
  const ir::Pool& pool = *predicate.module().pool;
  const ir::ExprId body = predicate.module().definitions.front().body;
  runtime::Examiner examiner(pool, subject, predicate.context());
  PredicateExplanation out{examiner.holds(body)};
  if (out.holds) return out;
  for (const runtime::Blame& blame : examiner.blame(body)) out.failures.push_back(failureOf(examiner, blame));

  const Schema& schema = pool.schema(ir::Space::Subject);
  const runtime::Customs& customs = runtime::customsFor(schema);
  const Bytes original = runtime::bytesOf(subject, schema);
  for (const Bytes& asked : runtime::repairs(pool, body, original, predicate.context())) {
    Bytes settled = asked;
    if (customs.settle(original, settled) && ir::Evaluator(pool, settled.data(), predicate.context()).holds(body))
      out.suggestions.push_back(runtime::changesBetween(schema, original, asked, settled));
  }
  std::ranges::stable_sort(out.suggestions, {}, [&](const auto& changes) { return customs.cost(changes); });
  return out;
}

}  // namespace predjit
