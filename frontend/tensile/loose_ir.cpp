#include "frontend/tensile/loose_ir.hpp"

#include <algorithm>

#include "frontend/tensile/evidence.hpp"
#include "frontend/tensile/lowering.hpp"
#include "ir/footprint.hpp"
#include "ir/limits.hpp"
#include "ir/strings.hpp"
#include "ir/text/text.hpp"

namespace predjit::frontend {
namespace {

// From the first line that is not blank.
std::string_view significant(std::string_view text) {
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  return text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
}

// No key of a tree or a library is followed by a space.
bool isTextIr(std::string_view text) {
  const auto starts = [&](std::string_view word) { return significant(text).starts_with(word); };
  return std::ranges::any_of(
      std::array{"//", "version ", "enum ", "field ", "context ", "pred ", "prop ", "solution ", "child ", "node "},
      starts);
}

bool isJsonLines(std::string_view text) {
  text = significant(text);
  const std::string_view line = text.substr(0, text.find(lineEndOf(text)));
  return line.starts_with("{\"") && line[line.find_last_not_of(" \t\r")] == '}' &&
         !significant(text.substr(line.size())).empty();
}

// Trees carry no record keys, so a corpus's name gives their generation, and they may still show a release within it.
Profile profileOf(Evidence evidence, const std::string& name) {
  if (name.empty()) return evidence.verdict();
  const Profile named = profileNamed(name);
  evidence.addKey("kernelName");
  if (named == Profile::Lite70) return std::max(named, evidence.verdict());
  return named == Profile::Lite64 && isLite(evidence.verdict()) ? std::min(named, evidence.verdict()) : named;
}

LooseIr fromText(std::string_view text, const std::string& path, const std::string& profile) {
  ir::Module module = ir::parseModule(text, path, sharedProblemSchema(), contextSchema());
  Evidence evidence;
  for (const ir::ExprId id : ir::reachable(module)) {
    if ((*module.pool)[id].op == ir::Op::Named) evidence.add((*module.pool)[id].label().state());
  }
  return {std::move(module), profileOf(evidence, profile)};
}

using TakeTree = std::function<void(const Value&)>;

// `forEachTree` puts a place on the errors of what it calls.
LooseIr fromTrees(const std::function<void(const TakeTree&)>& forEachTree, const std::string& profile) {
  Evidence evidence;
  uint64_t count = 0, footprint = 0;
  forEachTree([&](const Value& tree) {
    limits::check(++count, limits::kFileItems, "trees in a file");
    checkFootprint(footprint += footprintOf(tree));
    evidence.add(tree);
  });
  const Lowering lowering(profileOf(evidence, profile));
  LooseIr loose{{lowering.pool()}, lowering.terms().profile};
  forEachTree([&](const Value& tree) {
    loose.trees.push_back(Tree::fromState(tree));
    loose.module.definitions.push_back({cat('p', loose.trees.size()), lowerLooseTree(lowering.terms(), tree)});
    checkFootprint(footprint + lowering.pool()->footprint());
  });
  return loose;
}

std::optional<LooseIr> fromDocument(const Document& document, const std::string& profile) {
  Reader probe(document);
  const bool isMap = probe.located([&] { return probe.atNamedValues(); });
  if (!isMap && !probe.atList()) {
    throw probe.locate(Error("not-a-library", "this is not a library, a predicate tree or a list of trees"));
  }
  if (isMap && !probe.located([&] { return probe.findKey("type"); })) return std::nullopt;
  const auto forEachTree = [&](const TakeTree& take) {
    Reader reader(document);
    const auto one = [&] { take(reader.value()); };
    reader.located([&] { isMap ? one() : reader.elements(one); });
  };
  return fromTrees(forEachTree, profile);
}

}  // namespace

std::optional<LooseIr> readLooseIr(const std::string& path, const std::string& profile) {
  if (path.ends_with(".dat") || path.ends_with(".zlib")) return fromDocument(Document::open(path), profile);
  const std::string name = path == "-" ? "<stdin>" : path;
  std::string text = File(inputPath(path)).readAll(limits::kTextFileBytes);
  if (significant(text).empty()) throw Error("empty-file", "the file is empty", "", {.file = name});
  if (path.ends_with(".pir") || isTextIr(text)) return fromText(text, name, profile);
  if (path.ends_with(".jsonl") || isJsonLines(text)) {
    return fromTrees([&](const TakeTree& take) { forEachJsonLine(name, text, take); }, profile);
  }
  return fromDocument(Document(name, path.ends_with(".json") ? Syntax::Json : Syntax::Yaml, std::move(text)), profile);
}

Profile profileOfTree(const Value& tree, const std::string& profile) {
  Evidence evidence;
  evidence.add(tree);
  return profileOf(evidence, profile);
}

void requireGemmFields(const ir::Module& module, const std::string& path) {
  for (const auto& [space, wanted] :
       {std::pair{ir::Space::Subject, sharedProblemSchema()}, {ir::Space::Context, contextSchema()}}) {
    const Schema& declared = module.pool->schema(space);
    if (&declared == wanted.get()) continue;
    const auto stranger = std::ranges::find_if(declared.fields(), [&](const Field& field) {
      const Field* known = wanted->find(field.name);
      return known == nullptr || known->storage != field.storage;
    });
    if (stranger == declared.fields().end() && space == ir::Space::Subject) continue;
    throw Error("unknown-field",
                stranger == declared.fields().end()
                    ? "its enums are not the GEMM problem's"
                    : cat("the GEMM problem has no field '", stranger->name, "' of that type"),
                "", {.file = path});
  }
}

}  // namespace predjit::frontend
