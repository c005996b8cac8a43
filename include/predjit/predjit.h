/* The C API, in C99. predjit/common.h gives its conventions. */
#pragma once

#include "predjit/bundle.h"
#include "predjit/common.h"
#include "predjit/explain.h"
#include "predjit/problem.h"
#include "predjit/ranker.h"
#include "predjit/selector.h"
#include "predjit/subject.h"
