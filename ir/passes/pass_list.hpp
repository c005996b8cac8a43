// Every pass, in the order in which they run: when, its function, its name and what it does.
// A RULE replaces one expression node, and a WALK takes the whole module. rules.hpp declares the functions from this
// list and pipeline.cpp makes its table of it, so it has no include guard.

// clang-format off
PREDJIT_RULE(First, stripNames, "strip-names", "drop the labels that name serialized predicates")
PREDJIT_WALK(First, foldDevice, "fold-device", "replace the device, the options and the query by constants")
PREDJIT_WALK(Repeated, pruneRows, "prune-rows", "remove rows and nodes that can yield nothing")
PREDJIT_RULE(Repeated, foldConstants, "fold-constants", "compute what is constant, and apply the laws of integers")
PREDJIT_RULE(Repeated, pushNot, "push-not", "push Not down to the comparisons")
PREDJIT_RULE(Repeated, applyIdentities, "identities", "remove TruePred and FalsePred from And and Or")
PREDJIT_RULE(Repeated, flatten, "flatten", "merge nested And and nested Or")
PREDJIT_WALK(OnPaths, factorTables, "factor-tables", "move what all rows of a table share into its guard")
PREDJIT_WALK(OnPaths, dropProvedTests, "drop-proved", "drop tests that the path to a node has proved")
PREDJIT_RULE(Repeated, propagateFacts, "propagate", "use the fields that an And fixes in its other operands")
PREDJIT_RULE(Repeated, dropDuplicates, "duplicates", "remove repeated and absorbed operands, and find complements")
PREDJIT_RULE(Repeated, mergeRanges, "merge-ranges", "merge comparisons of one value with constants")
PREDJIT_RULE(Repeated, mergeMultiples, "merge-multiples", "merge tests that one value is a multiple of constants")
PREDJIT_RULE(Repeated, orderOperands, "order", "sort operands by (type, index, value), TruePred last")
PREDJIT_RULE(Last, orderByCost, "order-by-cost", "put cheap operands first")
// clang-format on

#undef PREDJIT_RULE
#undef PREDJIT_WALK
