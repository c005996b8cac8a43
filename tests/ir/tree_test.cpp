#include "predjit/tree.hpp"

#include <gtest/gtest.h>

#include "frontend/format/document.hpp"
#include "predjit/error.hpp"

namespace predjit {
namespace {

Value yaml(const std::string& text) { return frontend::Document("test", frontend::Syntax::Yaml, text).value(); }
Tree tree(const std::string& text) { return Tree::fromState(yaml(text)); }

TEST(Tree, WritesBackWhatItRead) {
  for (const char* text : {"{type: TruePred}", "{type: And, value: []}", "{type: And, value: [{type: BetaOne}]}",
                           "{type: SizeInRange, index: 3, value: {max: 18446744073709551615, min: 2}}",
                           "{type: WorkspaceCheck, sizeMapping: {streamK: 3}}", "{type: UseScaleAB, value: ''}"}) {
    EXPECT_EQ(tree(text).state().json(), yaml(text).json());
  }
}

TEST(Tree, HasAShortText) {
  EXPECT_EQ(tree("{type: BetaOne}").text(), "BetaOne");
  EXPECT_EQ(tree("{type: Processor, value: gfx90a}").text(), "Processor(gfx90a)");
  EXPECT_EQ(tree("{type: FreeSizeA, index: 0}").text(), "FreeSizeA(0)");
  EXPECT_EQ(tree("{type: SizeEqual, index: 1, value: 4}").text(), "SizeEqual(index=1, value=4)");
  EXPECT_EQ(tree("{type: Or, value: [{type: A}, {type: B, value: 1}]}").text(), "Or([A, B(1)])");
}

TEST(Tree, BuildingFromFewOperandsNeedsNoNode) {
  EXPECT_EQ(Tree::allOf({}), Tree("TruePred"));
  EXPECT_EQ(Tree::anyOf({}), Tree("TruePred"));
  EXPECT_EQ(Tree::anyOf({Tree("BetaOne")}), Tree("BetaOne"));
  EXPECT_EQ(Tree::allOf({Tree("A"), Tree("B")}).text(), "And([A, B])");
}

TEST(Tree, OrdersByTypeIndexAndValueWithTruePredLast) {
  const std::vector<Tree> ordered = {tree("{type: And, value: [{type: Zebra}]}"),
                                     tree("{type: And, value: [{type: TruePred}]}"),
                                     tree("{type: Size}"),
                                     tree("{type: Size, value: 9}"),
                                     tree("{type: Size, value: 10}"),
                                     tree("{type: Size, index: -1}"),
                                     tree("{type: Size, index: 0, value: [1, 2]}"),
                                     tree("{type: Size, index: 0, value: [1, 2, 0]}"),
                                     tree("{type: Size, index: 1, value: {b: 9, a: 1}}"),
                                     tree("{type: Size, index: 1, value: {a: 2, b: 0}}"),
                                     tree("{type: TypesEqual}"),
                                     tree("{type: TruePred}")};
  for (size_t i = 0; i < ordered.size(); ++i) {
    for (size_t j = 0; j < ordered.size(); ++j) EXPECT_EQ(ordered[i] <=> ordered[j], i <=> j) << i << " and " << j;
  }
  EXPECT_EQ(tree("{type: T, value: {a: 1, b: 2}}"), tree("{type: T, value: {b: 2, a: 1}}"));
}

TEST(Tree, RefusesWhatIsNotATree) {
  for (const char* text : {"[]", "{value: 1}", "{type: And}", "{type: Or, value: 1}", "{type: Not, value: [1]}"}) {
    EXPECT_THROW(tree(text), Error) << text;
  }
}

}  // namespace
}  // namespace predjit
