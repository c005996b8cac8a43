// Predicates, properties and row selectors over any struct, from C.
#include "ir/expr.hpp"
#include "ir/limits.hpp"
#include "runtime/c/handles.hpp"
#include "runtime/c/problems.hpp"
#include "runtime/subject/state.hpp"

using namespace predjit;
using namespace predjit::c;

static_assert(PREDJIT_F64 == static_cast<int>(Storage::F64));

struct predjit_schema {
  Schema schema;
};

struct predjit_rows {
  AnyRows rows;
};

namespace {

const AnyRows& rowsOf(const predjit_rows* rows) { return need(rows, "rows").rows; }
const AnyRowSelector& selectorOf(const predjit_row_selector* selector) { return need(selector, "selector").selector; }

uint32_t narrow(size_t bytes) {
  limits::check(bytes, UINT32_MAX, "bytes in a struct");
  return bytes;
}

Source sourceOf(int32_t form, const char* source) {
  const char* text = needText(source, "source");
  switch (form) {
    case PREDJIT_EXPRESSION: return text;
    case PREDJIT_TREE: return TreeText{text};
    case PREDJIT_TREE_FILE: return TreeFile{text};
    default: refuse("form", "is not a predjit_form");
  }
}

Type resultOf(int32_t number) {
  const Storage storage = enumOf(number, Storage::F64, "result");
  if (storage != Storage::Bool && storage != Storage::F32 && sizeOf(storage) != 8) {
    refuse("result", "must be PREDJIT_BOOL, PREDJIT_U64, PREDJIT_I64, PREDJIT_F32 or PREDJIT_F64");
  }
  return ir::typeOf(storage);
}

std::string expressionFrom(predjit_lower lower, void* user, const Tree& node) {
  const auto operand = [](const Value& value) { return handleOf(value.isNull() ? nullptr : &value); };
  for (std::string text(256, '\0');;) {
    // The string keeps one more zero than the function is told of.
    const int length = lower(user, operand(node.index()), operand(node.value()), text.data(), text.size());
    if (length < 0) throw Error("bad-operand", text[0] != '\0' ? text.c_str() : "its function refused the operands");
    if (static_cast<size_t>(length) < text.size()) return text.substr(0, length);
    limits::check(length, limits::kLineBytes, "bytes in a defined type's expression");
    text.assign(length + 1, '\0');
  }
}

}  // namespace

predjit_status predjit_schema_create(size_t size, predjit_schema** schema) {
  return create(schema, [&] { return Schema(narrow(size)); });
}

void predjit_schema_free(predjit_schema* schema) { delete schema; }

predjit_status predjit_schema_add(predjit_schema* schema, const char* name, size_t offset, size_t size,
                                  int32_t storage) {
  return predjit_schema_add_enum(schema, name, offset, size, storage, "", nullptr, 0);
}

predjit_status predjit_schema_add_enum(predjit_schema* schema, const char* name, size_t offset, size_t size,
                                       int32_t storage, const char* enum_name, const predjit_enumerator* values,
                                       size_t count) {
  return guarded([&] {
    Field field{needText(name, "name"),
                enumOf(storage, Storage::F64, "storage"),
                narrow(offset),
                {needText(enum_name, "enum_name")}};
    if (size != sizeOf(field.storage)) {
      throw Error("bad-schema",
                  cat("field '", name, "' has ", size, " bytes, and its storage has ", sizeOf(field.storage)));
    }
    if (count != 0 && !ir::isInteger(ir::typeOf(field.storage))) refuse("an enum's storage", "must be an integer");
    for (const predjit_enumerator& each : arrayOf(values, count, "values")) {
      field.enumType.values.push_back({needText(each.name, "an enumerator's name"), each.value});
    }
    need(schema, "schema").schema.add(std::move(field));
  });
}

predjit_status predjit_subject_create(const predjit_schema* schema, predjit_subject** subject) {
  return create(subject, [&] { return AnySubject(need(schema, "schema").schema); });
}

predjit_status predjit_subject_gemm_sized(size_t problem_size, const char* profile, const predjit_device* device,
                                          const predjit_options* options, predjit_subject** subject) {
  return create(subject, [&] {
    checkProblemSize(problem_size);
    const std::optional<Device> given = device != nullptr ? std::optional(deviceOf(device)) : std::nullopt;
    AnySubject gemm = AnySubject::gemm(needText(profile, "profile"), given, optionsOf(options));
    gemm.state().size = problem_size;
    return gemm;
  });
}

void predjit_subject_free(predjit_subject* subject) { delete subject; }

predjit_status predjit_subject_define(predjit_subject* subject, const char* name, predjit_lower lower, void* user) {
  return guarded([&] {
    need(lower, "lower");
    need(subject, "subject").subject.define({needText(name, "name"), [=](const AnySubject& fields, const Operands& in) {
                                               return fields.lower(expressionFrom(lower, user, in.node()));
                                             }});
  });
}

predjit_status predjit_compile(predjit_subject* subject, int32_t form, const char* source, int32_t result,
                               const predjit_options* options, predjit_function** function) {
  return create(function, [&] {
    return need(subject, "subject").subject.compile(sourceOf(form, source), resultOf(result), optionsOf(options));
  });
}

void predjit_function_free(predjit_function* function) { delete function; }

predjit_status predjit_function_tiers(const predjit_function* function, predjit_tiers* tiers) {
  return guarded([&] { writeTiers(tiers, need(function, "function").function.status()); });
}

bool predjit_holds(const predjit_function* predicate, const void* subject) { return predicate->function(subject) != 0; }

predjit_status predjit_evaluate(const predjit_function* function, const void* subjects, size_t count, void* results) {
  return guarded([=] {
    need(function, "function")
        .function.many(subjectsAt(subjects, count), count,
                       arrayOf(static_cast<char*>(results), count, "results").data());
  });
}

predjit_status predjit_rows_create(predjit_subject* subject, predjit_rows** rows) {
  return create(rows, [&] { return AnyRows(need(subject, "subject").subject); });
}

void predjit_rows_free(predjit_rows* rows) { delete rows; }

predjit_status predjit_rows_add(predjit_rows* rows, int32_t form, const char* when, int32_t solution) {
  return guarded([&] { need(rows, "rows").rows.add(sourceOf(form, when), solution); });
}

predjit_status predjit_rows_add_nested(predjit_rows* rows, int32_t form, const char* when, const predjit_rows* nested) {
  return guarded([&] { need(rows, "rows").rows.add(sourceOf(form, when), rowsOf(nested)); });
}

predjit_status predjit_rows_merge(predjit_rows* rows, const predjit_rows* other) {
  return guarded([&] { need(rows, "rows").rows.merge(rowsOf(other)); });
}

predjit_status predjit_rows_text(const predjit_rows* rows, char** text) {
  return createText(text, [&] { return rowsOf(rows).text(); });
}

predjit_status predjit_row_selector_create(const predjit_rows* rows, const predjit_options* options,
                                           predjit_row_selector** selector) {
  return create(selector, [&] { return AnyRowSelector(rowsOf(rows), optionsOf(options)); });
}

void predjit_row_selector_free(predjit_row_selector* selector) { delete selector; }

predjit_status predjit_row_selector_tiers(const predjit_row_selector* selector, predjit_tiers* tiers) {
  return guarded([&] { writeTiers(tiers, selectorOf(selector).status()); });
}

predjit_status predjit_row_pick(const predjit_row_selector* selector, const void* subject, predjit_solution* solution) {
  return guarded([=] { write(need(solution, "solution"), selectorOf(selector).pick(subjectsAt(subject, 1))); });
}

predjit_status predjit_row_pick_many(const predjit_row_selector* selector, const void* subjects, size_t count,
                                     predjit_solution* solutions) {
  return guarded([=] { selectorOf(selector).pickMany(subjectsAt(subjects, count), solutionsAt(solutions, count)); });
}

predjit_status predjit_row_select(const predjit_row_selector* selector, int32_t query, const void* subject,
                                  predjit_solution* solutions, size_t capacity, size_t* found) {
  return guarded([=] {
    need(found, "found") = 0;
    *found = selectorOf(selector).query(queryOf(query), subjectsAt(subject, 1), solutionsAt(solutions, capacity));
    return checkRoom(*found, capacity);
  });
}

predjit_status predjit_row_warm_up(const predjit_row_selector* selector, int32_t query) {
  return guarded([&] { selectorOf(selector).warmUp(queryOf(query)); });
}
