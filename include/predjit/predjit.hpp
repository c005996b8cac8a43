// The C++ API, except for predjit/any_struct.hpp, which needs Boost.Hana.
#pragma once

#include "predjit/blas.hpp"
#include "predjit/bundle.hpp"
#include "predjit/explain.hpp"
#include "predjit/ranker.hpp"
#include "predjit/rows.hpp"
#include "predjit/selector.hpp"
#include "predjit/subject.hpp"
