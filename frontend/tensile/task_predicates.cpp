// The predicates that also read the solution's own constants.
#include "frontend/tensile/predicate_table.hpp"
#include "frontend/tensile/workspace.hpp"

namespace predjit::frontend {
namespace {

constexpr PredicateDef kRows[] = {
    {"WorkspaceCheck", kTensile, [](P p, I in) { return tensileWorkspace(p, in.kernel) <= p.workspace; }, kOnTask},
    {"WorkspaceCheck", since(Profile::Lite70), [](P p, I in) { return taskWorkspaceFits(p, in.kernel); }, kOnTask},
};

}  // namespace

std::span<const PredicateDef> taskPredicates() { return kRows; }

}  // namespace predjit::frontend
