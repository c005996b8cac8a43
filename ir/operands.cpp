#include "predjit/operands.hpp"

#include "ir/strings.hpp"
#include "predjit/error.hpp"

namespace predjit {

int64_t Operands::index() const {
  if (node_.index().isNull()) throw Error("bad-operand", "it needs an index");
  return node_.index().asInt();
}

const Value& Operands::value() const {
  if (node_.value().isNull()) throw Error("bad-operand", "it needs a value");
  return node_.value();
}

uint64_t Operands::divisor() const {
  if (size() == 0) throw Error("bad-operand", "it needs a value of at least 1, found 0", "use 1 to accept every size");
  return size();
}

int64_t Operands::integer() const { return value().kind() == Value::Kind::Bool ? int64_t{flag()} : value().asInt(); }

const Value::List& Operands::list(size_t count) const {
  const Value::List& elements = value().asList();
  if (elements.size() != count)
    throw Error("bad-operand", cat("it needs a list of ", count, ", found one of ", elements.size()));
  return elements;
}

std::vector<int64_t> Operands::integers(size_t count) const {
  std::vector<int64_t> numbers;
  for (const Value& element : list(count)) {
    numbers.push_back(element.asInt());
    if (numbers.back() != static_cast<int32_t>(numbers.back())) {
      throw Error("bad-operand", cat(numbers.back(), " does not fit in 32 bits"));
    }
  }
  return numbers;
}

}  // namespace predjit
