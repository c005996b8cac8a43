#include "runtime/explain/phrase.hpp"

#include <algorithm>

#include "frontend/gemm/device.hpp"
#include "ir/arithmetic.hpp"
#include "ir/strings.hpp"
#include "ir/text/syntax.hpp"
#include "ir/text/text.hpp"

namespace predjit::runtime {
namespace {

using ir::Bits;
using ir::ExprId;
using ir::Op;
using ir::text::Level;

constexpr size_t kWantedShown = 6;
constexpr size_t kTermWidth = 56;      // A longer formula says less than the names of its fields.
constexpr uint32_t kTermWeight = 400;  // A heavier one is not even written out.

Value valueOf(const ir::Pool& pool, ExprId load, Type type, Bits bits) {
  if (isArchitecture(pool, load)) return frontend::archName(bits);
  const Field* field = pool.fieldOf(load);
  const Enumerator* named = field != nullptr ? field->enumType.numbered(static_cast<int64_t>(bits)) : nullptr;
  if (named != nullptr) return named->name;
  if (type == Type::Bool) return bits != 0;
  return ir::withValue(type, bits, [](auto number) { return Value(number); });
}

// What `a op b` says of a and b when it does not come out as wanted.
std::string_view relationFound(Op op, bool wanted) {
  switch (op) {
    case Op::Lt: return wanted ? " is not less than " : " is less than ";
    case Op::Le: return wanted ? " is more than " : " is not more than ";
    case Op::Gt: return wanted ? " is not more than " : " is more than ";
    default: return wanted ? " is less than " : " is not less than ";
  }
}

Op mirrored(Op op) {
  return op == Op::Lt ? Op::Gt : op == Op::Gt ? Op::Lt : op == Op::Le ? Op::Ge : op == Op::Ge ? Op::Le : op;
}

class Writer {
 public:
  explicit Writer(Examiner& examiner) : examiner_(examiner), pool_(examiner.pool()) {}

  Phrase clause(Clause clause) {
    const ir::ExprNode& node = pool_[clause.id];
    if (examiner_.loads(clause.id).empty()) return {"it cannot pass, whatever the problem's sizes"};
    if (examiner_.isInternal(clause.id)) return {"it is not for this kind of query"};
    if (node.op == Op::In) return membership(node, clause.wanted);
    if (!ir::isComparison(node.op))
      return {cat(term(clause.id), clause.wanted ? " is false, not true" : " is true, not false")};

    ExprId left = node[0], right = node[1];
    Op op = node.op;
    const bool offered = op == Op::Le && isField(right) && isMemory(term(right));
    if (rank(right) > rank(left) || offered) {
      std::swap(left, right);
      op = mirrored(op);
    }
    if (op == Op::Eq || op == Op::Ne) return equality(left, right, (op == Op::Eq) == clause.wanted);
    const bool lacks = op == (clause.wanted ? Op::Ge : Op::Lt);
    if (lacks && isField(left) && isMemory(term(left)))
      return {"needs ", {number(right)}, cat(" bytes, ", stated(left, left))};
    return {cat(stated(left, left), relationFound(op, clause.wanted)), {stated(right, left)}};
  }

  // The expression with the branches that are taken, and with numbers for what does not vary with the sizes.
  std::string term(ExprId id, Level least = Level::Or) {
    const ExprId outer = std::exchange(id, examiner_.source(id));
    const ir::ExprNode& node = pool_[id];
    if (node.op == Op::Load) return pool_.fieldOf(id)->name;
    if (node.op == Op::Lookup || rank(id) == 0) return number(outer);
    if (node.op == Op::Cast) return term(node[0], least);
    const Level level = ir::text::levelOf(node.op);
    const bool infix = level != Level::Primary;
    const auto operand = [&](uint32_t i) { return term(node[i], !infix ? Level::Or : i == 0 ? level : above(level)); };
    // Each operand is written once, as twice would double the time with every level.
    const std::string last = operand(node.count - 1);
    if ((node.op == Op::Mul && last == "1") || (node.op == Op::Add && last == "0")) return term(node[0], least);
    std::string out;
    for (uint32_t i = 0; i + 1 < node.count; ++i) out += operand(i) + (infix ? cat(' ', nameOf(node.op), ' ') : ", ");
    out += last;
    return !infix ? cat(nameOf(node.op), '(', out, ')') : level < least ? cat('(', out, ')') : out;
  }

 private:
  static bool isMemory(std::string_view name) {
    return name.find("workspace") != std::string_view::npos || name.ends_with("bytes");
  }
  bool isField(ExprId id) { return pool_[examiner_.source(id)].op == Op::Load; }

  // The sentence is about the side that ranks higher: a field, then a formula, then a constant.
  int rank(ExprId id) { return isField(id) ? 2 : examiner_.loads(id).empty() ? 0 : 1; }

  // `like` is the operand whose values have names, if any do.
  std::string number(Type type, Bits bits, ExprId like) {
    const Value value = valueOf(pool_, examiner_.source(like), type, bits);
    if (value.isString()) return value.asString();
    if (!ir::isFloat(type)) return value.text();
    char digits[32];
    return {digits, std::to_chars(digits, digits + sizeof digits, value.asDouble(), std::chars_format::general,
                                  type == Type::F32 ? 9 : 12)
                        .ptr};
  }
  std::string number(ExprId id, ExprId like) { return number(pool_[id].type, examiner_.value(id), like); }
  std::string number(ExprId id) { return number(id, id); }

  std::string subject(ExprId id) {
    if (isField(id) || pool_[examiner_.source(id)].weight <= kTermWeight) {
      if (std::string text = term(id); isField(id) || text.size() <= kTermWidth) return text;
    }
    std::string names;
    for (const ExprId load : examiner_.loads(id)) names += cat(names.empty() ? "" : ", ", term(load));
    return cat("f(", names, ')');
  }

  std::string stated(ExprId id, ExprId like) {
    return rank(id) == 0 ? number(id, like) : cat(subject(id), " = ", number(id, like));
  }

  Phrase equality(ExprId left, ExprId right, bool equal) {
    const ir::ExprNode& node = pool_[examiner_.source(left)];
    if (node.op == Op::Rem && rank(right) == 0 && examiner_.value(right) == 0) {
      return {cat(stated(node[0], node[0]), equal ? " is not a multiple of " : " is a multiple of "),
              {stated(node[1], node[1])}};
    }
    if (rank(right) != 0)
      return {cat(stated(left, left), equal ? " differs from " : " equals "), {stated(right, left)}};
    if (!equal) return exclusion(left);
    return {cat(subject(left), " is ", number(left), ", not "), {number(right, left)}};
  }

  Phrase exclusion(ExprId id) {
    const Field* field = pool_.fieldOf(examiner_.source(id));
    const size_t choices = field != nullptr ? field->enumType.values.size() : 0;
    const bool few = choices == 2 || choices == 3;
    Phrase phrase{cat(subject(id), " is ", number(id), few ? ", not " : ", which is ruled out")};
    for (size_t i = 0; few && i < choices; ++i) {
      if (const std::string& name = field->enumType.values[i].name; name != number(id)) phrase.wanted.push_back(name);
    }
    return phrase;
  }

  Phrase membership(const ir::ExprNode& node, bool wanted) {
    Phrase phrase{cat(subject(node[0]), " is ", number(node[0]), wanted ? ", not " : ", which is ruled out")};
    for (Bits mask = wanted ? examiner_.value(node[1]) : 0; mask != 0; mask &= mask - 1)
      phrase.wanted.push_back(number(Type::U64, std::countr_zero(mask), node[0]));
    return phrase;
  }

  Examiner& examiner_;
  const ir::Pool& pool_;
};

// Says what holds of several fields only once: `a_type, b_type are Half, not Float`.
std::string joinedSentences(const std::vector<std::string>& sentences) {
  constexpr std::string_view kIs = " is ";
  std::vector<std::pair<std::string, Phrase>> groups;  // By what follows the subject.
  for (const std::string& sentence : sentences) {
    const size_t end = std::min(sentence.find(' '), sentence.size());
    const std::string rest = sentence.substr(end);
    const auto same = std::ranges::find(groups, rest, &std::pair<std::string, Phrase>::first);
    if (same != groups.end() && rest.starts_with(kIs)) {
      same->second.before += cat(", ", sentence.substr(0, end));
      same->second.after = " are " + rest.substr(kIs.size());
    } else {
      groups.emplace_back(rest, Phrase{sentence.substr(0, end), {}, rest});
    }
  }
  std::string out;
  for (const auto& [rest, phrase] : groups) out += cat(out.empty() ? "" : "; ", phrase.text());
  return out;
}

}  // namespace

std::string Phrase::text() const {
  std::string out = before;
  for (size_t i = 0; i < wanted.size(); ++i) {
    const bool last = i + 1 == wanted.size();
    if (i + 1 < kWantedShown || last) out += cat(i == 0 ? "" : last ? " or " : ", ", wanted[i]);
    if (i + 1 == kWantedShown && !last) out += ", ...";
  }
  return out + after;
}

bool Phrase::merge(const Phrase& other) {
  if (before != other.before || after != other.after) return false;
  // By length first, which puts numbers in order.
  const auto order = [](const std::string& text) {
    const bool numbered = !text.empty() && ir::text::isDigit(text[0]);
    return std::pair(numbered ? text.size() : 0, std::string_view(text));
  };
  wanted.insert(wanted.end(), other.wanted.begin(), other.wanted.end());
  std::ranges::sort(wanted, {}, order);
  wanted.erase(std::unique(wanted.begin(), wanted.end()), wanted.end());
  return true;
}

Phrase phraseOf(Examiner& examiner, Clause clause) { return Writer(examiner).clause(clause); }
std::string termOf(Examiner& examiner, ExprId id) { return Writer(examiner).term(id); }

Failure failureOf(Examiner& examiner, const Blame& blame) {
  const ir::Pool& pool = examiner.pool();
  Failure failure{.negated = blame.negated};
  if (blame.label) {
    const Tree& tree = pool[*blame.label].label();
    failure.name = tree.type();
    failure.predicate = tree.text();
    failure.tree = tree.state();
  } else {
    failure.predicate = ir::print(pool, blame.clauses[0].id);
    failure.negated = !blame.clauses[0].wanted;
  }
  std::vector<std::string> sentences;
  for (const Clause clause : blame.clauses) {
    sentences.push_back(phraseOf(examiner, clause).text());
    for (const ExprId load : examiner.loads(clause.id)) {
      const std::string& name = pool.fieldOf(load)->name;
      if (std::ranges::count(failure.values, name, &Value::Map::value_type::first) == 0)
        failure.values.emplace_back(name, valueOf(pool, load, pool[load].type, examiner.value(load)));
    }
  }
  failure.reason = joinedSentences(sentences);
  return failure;
}

}  // namespace predjit::runtime
