// A library's solutions by kernel name.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/progress.hpp"
#include "predjit/library.hpp"

namespace predjit::analysis {

/// A name often has several solutions: one for each child or CU count that uses the kernel. They are in file order.
using Catalog = std::map<std::string, std::vector<Solution>, std::less<>>;

/// Reads every record. Throws for a child that is missing or broken.
Catalog catalogOf(const Library& library, const Progress& progress = {});

}  // namespace predjit::analysis
