// The predicates that also read the solution's own constants.
#include "frontend/tensile/launch.hpp"
#include "frontend/tensile/predicate_table.hpp"
#include "frontend/tensile/workspace.hpp"

namespace predjit::frontend {
namespace {

// Split-K is left out of the count.
Expr launchFits(P p, I in) {
  const SizeMapping& sizes = in.kernel.sizes;
  return sizes.streamK != 0 || threadsOf(sizes) * tileCount(p, sizes) <= UINT32_MAX;
}

constexpr PredicateDef kTaskRows[] = {
    {"WorkspaceCheck", kTensile, [](P p, I in) { return tensileWorkspace(p, in.kernel) <= p.workspace; }, kOnTask},
    {"WorkspaceCheck", since(Profile::Lite70), [](P p, I in) { return taskWorkspaceFits(p, in.kernel); }, kOnTask},
    {"LaunchLimits", kLater, launchFits, kOnTask},
};

}  // namespace

std::span<const PredicateDef> taskPredicates() { return kTaskRows; }

}  // namespace predjit::frontend
