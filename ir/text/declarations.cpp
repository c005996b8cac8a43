#include "ir/text/declarations.hpp"

#include <algorithm>

#include "ir/limits.hpp"

namespace predjit::ir::text {
namespace {

// A schema finds fields, and an enum its values, by a scan.
constexpr uint32_t kMostFields = 8192, kMostEnumValues = 4096;

}  // namespace

std::shared_ptr<const Schema> layOut(std::vector<Field> fields) {
  uint32_t end = 0;
  for (Field& field : fields) {
    const uint32_t size = sizeOf(field.storage);
    field.offset = (end + size - 1) / size * size;
    end = field.offset + size;
  }
  auto schema = std::make_shared<Schema>((end + 7) / 8 * 8);
  for (Field& field : fields) schema->add(std::move(field));
  return schema;
}

Declarations::Declarations(Lexer lexer, std::shared_ptr<const Schema> subject, std::shared_ptr<const Schema> context)
    : spaces_{{{std::move(subject)}, {std::move(context)}}} {
  while (!lexer.at(Token::Kind::End)) {
    const Token start = lexer.peek();
    if (startsWith(start.text)) {
      lexer.located(start, [&] { read(lexer); });
      ends_.emplace(start.text.data(), lexer);
    } else {
      lexer.skipToLine(startsWith);
    }
  }
}

bool Declarations::startsWith(std::string_view word) {
  return word == "enum" || word == "field" || word == "context" || word == "pred" || word == "prop";
}

void Declarations::skip(Lexer& lexer) const {
  const auto found = ends_.find(lexer.peek().text.data());
  if (found == ends_.end()) lexer.fail(lexer.peek(), "syntax", cat('\'', lexer.peek().text, "' must start a line"));
  lexer = found->second;
}

void Declarations::read(Lexer& lexer) {
  limits::check(ends_.size() + 1, limits::kFileItems, "declarations in a file");
  const std::string_view word = lexer.next().text;
  if (word == "enum") return readEnum(lexer);
  if (word == "field" || word == "context") return readField(lexer, word == "field" ? Space::Subject : Space::Context);
  lexer.expect("@");
  lexer.name("a name");
  lexer.expect("(");
  lexer.list(")", [&] { readField(lexer, lexer.take("context") ? Space::Context : Space::Subject); });
}

void Declarations::readEnum(Lexer& lexer) {
  const Token name = lexer.peek();
  Field type{.name = {}, .enumType = {lexer.name("the name of an enum")}};
  lexer.expect(":");
  const std::optional<Storage> storage = storageNamed(lexer.peek().text);
  if (!storage || !isInteger(typeOf(*storage))) lexer.unexpected("an integer type, such as u8");
  type.storage = *storage;
  lexer.next();
  lexer.expect("{");
  uint64_t implied = 0;
  lexer.list("}", [&] {
    std::string each = lexer.name("the name of a value");
    if (lexer.take("=")) implied = lexer.signedInteger();
    limits::check(type.enumType.values.size() + 1, kMostEnumValues, "values in an enum");
    limits::check(++enumerators_, limits::kValueElements, "enum values");
    type.enumType.values.push_back({std::move(each), static_cast<int64_t>(implied++)});
  });
  if (!enums_.emplace(type.enumType.name, type).second) {
    lexer.fail(name, "duplicate-name", cat("the enum '", type.enumType.name, "' is already declared"));
  }
}

Field Declarations::readType(Lexer& lexer) const {
  const Token token = lexer.peek();
  const std::string name = lexer.name("a type");
  if (const std::optional<Storage> storage = storageNamed(token.text)) return {"", *storage};
  if (const auto found = enums_.find(name); found != enums_.end()) return found->second;
  for (const Fields& space : spaces_) {
    if (!space.given) continue;
    for (const Field& field : space.given->fields()) {
      if (enumOf(field) != nullptr && field.enumType.name == name) return field;
    }
  }
  lexer.fail(token, "unknown-name", cat("no type is named '", name, "'"),
             "the types are bool, u8 to u64, i8 to i64, f32, f64 and the enums declared earlier");
}

void Declarations::readField(Lexer& lexer, Space space) {
  const Token token = lexer.peek();
  std::string name = lexer.name("the name of a field");
  lexer.expect(":");
  Field field = readType(lexer);
  field.name = std::move(name);
  field.offset = 0;
  if (given(space, field.name) == nullptr && given(Space::Context, field.name) != nullptr) space = Space::Context;

  Fields& fields = spaces_[static_cast<int>(space)];
  const auto [found, added] = fields.positions.emplace(field.name, fields.declared.size());
  if (added) {
    limits::check(fields.positions.size(), kMostFields, "fields in a struct");
    limits::check(enumerators_ += field.enumType.values.size(), limits::kValueElements, "enum values");
    fields.declared.push_back(std::move(field));
  } else if (fields.declared[found->second] != field) {
    lexer.fail(token, "type-mismatch", cat("the field '", field.name, "' was declared earlier with another type"),
               "the definitions of one file read one struct");
  }
}

const Field* Declarations::given(Space space, std::string_view name) const {
  const std::shared_ptr<const Schema>& schema = spaces_[static_cast<int>(space)].given;
  return schema ? schema->find(name) : nullptr;
}

// An enum may have gained values since the text was written. None may have changed, as lookups rely on the numbers.
bool Declarations::suit(Space space) const {
  return std::ranges::all_of(spaces_[static_cast<int>(space)].declared, [&](const Field& field) {
    const Field* real = given(space, field.name);
    return real != nullptr && real->storage == field.storage &&
           std::ranges::all_of(field.enumType.values, [&](const Enumerator& each) {
             return std::ranges::count(real->enumType.values, each) != 0;
           });
  });
}

std::shared_ptr<Pool> Declarations::makePool() const {
  const bool bind = suit(Space::Subject) && suit(Space::Context);
  const auto schema = [&](const Fields& space) { return bind && space.given ? space.given : layOut(space.declared); };
  return std::make_shared<Pool>(schema(spaces_[0]), schema(spaces_[1]));
}

Scope Declarations::scopeIn(const Pool& pool) const {
  Scope scope;
  for (const Space space : {Space::Subject, Space::Context}) {
    for (const Field& field : pool.schema(space).fields()) {
      const int which = static_cast<int>(space);
      if (spaces_[which].positions.contains(field.name))
        scope[which].emplace(field.name, pool.locationOf(space, field));
    }
  }
  return scope;
}

}  // namespace predjit::ir::text
