// Compiles one expression, or stands the interpreter behind the same two entry points.
#include <chrono>
#include <cstring>

#include "ir/evaluate.hpp"
#include "ir/text/text.hpp"
#include "runtime/native/planner.hpp"
#include "runtime/subject/state.hpp"

namespace predjit {
namespace {

using State = AnyFunction::State;

ir::ExprId bodyOf(const ir::Module& module) { return module.definitions.front().body; }

// The interpreter's `context` is the State.
uint64_t interpretOne(const void* subject, const void* context, const void* /*data*/, void* /*out*/) {
  const State& state = *static_cast<const State*>(context);
  return ir::Evaluator(*state.module.pool, subject, &state.context).value(bodyOf(state.module));
}

// As a jit::Batch whose results have the width of `Bits`.
template <class Bits>
uint64_t interpretMany(const void* subjects, const void* context, const void* count, void* out) {
  const size_t size = static_cast<const State*>(context)->module.pool->schema(ir::Space::Subject).size();
  for (uint64_t i = 0; i < *static_cast<const uint64_t*>(count); ++i) {
    const auto bits = static_cast<Bits>(interpretOne(static_cast<const char*>(subjects) + i * size, context, {}, {}));
    std::memcpy(static_cast<char*>(out) + i * sizeof bits, &bits, sizeof bits);
  }
  return 0;
}

AnyFunction::Entry interpretManyOf(Type type) {
  if (type == Type::Bool) return interpretMany<uint8_t>;
  return type == Type::F32 ? interpretMany<uint32_t> : interpretMany<uint64_t>;
}

void compileInto(State& state, const Options& options) {
  const auto start = std::chrono::steady_clock::now();
  ir::Module simplified = ir::detached(state.module);
  ir::simplify(simplified, {.bindings = runtime::bindingsOf(simplified, &state.context)});
  const ir::ExprId body = bodyOf(simplified);
  state.code = compileCode({simplified.pool, {{"one", jit::Single{body}}, {"many", jit::Batch{body}}}},
                           runtime::codeOptionsFrom(options), "function");
  state.status = {.nativeParts = 1};
  state.status.compileNanoseconds = std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

AnyFunction AnySubject::compile(const Source& source, std::optional<Type> wanted, const Options& options) const {
  const ir::ExprId body = lower(source, wanted).in(*state_->pool);
  auto made = std::make_shared<AnyFunction::State>();
  made->module = state_->detach({state_->pool, {{"function", body}}});
  made->context = state_->context;
  made->status = {.interpretedParts = 1, .reason = "the interpreter was asked for"};
  try {
    if (options.engine != Engine::Interpreter) compileInto(*made, options);
  } catch (const Error& error) {
    made->status.reason = error.message();
  }
  return AnyFunction(std::move(made));
}

AnyFunction::AnyFunction(std::shared_ptr<const State> state) : state_(std::move(state)) {
  const bool native = state_->code != nullptr;
  one_ = native ? state_->code->functions()[0] : interpretOne;
  many_ = native ? state_->code->functions()[1] : interpretManyOf(type());
  context_ = native ? context() : state_.get();
}

Type AnyFunction::type() const { return (*module().pool)[bodyOf(module())].type; }
const Status& AnyFunction::status() const { return state_->status; }
std::string AnyFunction::text() const { return ir::print(*module().pool, bodyOf(module())); }
const ir::Module& AnyFunction::module() const { return state_->module; }
const void* AnyFunction::context() const { return &state_->context; }

}  // namespace predjit
