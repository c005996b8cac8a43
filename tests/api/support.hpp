// What the API tests share.
#pragma once

#include <gtest/gtest.h>

#include <functional>

#include "predjit/options.hpp"
#include "tests/ir/errors.hpp"

namespace predjit::test {

/// How often `work` calls operator new on this thread.
uint64_t allocationsIn(const std::function<void()>& work);

/// A test that runs once in each tier.
class InEachTier : public testing::TestWithParam<Engine> {
 protected:
  const Options options{.engine = GetParam()};
  const bool native = GetParam() == Engine::Jit && PREDJIT_HAS_JIT != 0;
};

}  // namespace predjit::test

#define PREDJIT_IN_EACH_TIER(Suite)                                                         \
  INSTANTIATE_TEST_SUITE_P(Tiers, Suite, testing::Values(Engine::Interpreter, Engine::Jit), \
                           [](const auto& each) { return each.param == Engine::Jit ? "jit" : "interpreter"; })
