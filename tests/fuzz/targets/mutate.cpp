#include "tests/fuzz/targets/mutate.hpp"

#include <algorithm>

#include "frontend/format/reader.hpp"
#include "frontend/tensile/profile.hpp"
#include "ir/strings.hpp"
#include "tests/fuzz/targets/input.hpp"
#include "tests/support/layouts.hpp"

namespace predjit::fuzz {
namespace {

Value strangeNumber(Random& random) {
  if (random.oneIn(5)) return random.pick(test::kReals);
  if (random.oneIn(3)) return static_cast<int64_t>(random.below(10)) - 2;
  const uint64_t number = random.extreme();
  return random.oneIn(2) ? Value(number) : Value(static_cast<int64_t>(number));
}

// The run of characters around a random place that are all `within`. It may be empty.
template <class Within>
std::string_view someRun(std::string_view text, Random& random, Within within) {
  size_t end = random.below(text.size());
  while (end < text.size() && !within(text[end])) ++end;
  size_t start = end;
  while (start > 0 && within(text[start - 1])) --start;
  while (end < text.size() && within(text[end])) ++end;
  return text.substr(start, end - start);
}

// Changes one of the values in a tree.
class TreeMutator {
 public:
  TreeMutator(const Value& root, Random& random, MutateBytes mutateBytes) : random_(random), mutateBytes_(mutateBytes) {
    gather("", root);
    // By key first, or the many numbers of a table would draw nearly every change.
    const std::string_view key = random.pick(keys_);
    for (const auto& [under, value] : values_) {
      if (under == key) alike_.push_back(value);
    }
    chosen_ = random.pick(alike_);
  }

  Value changed(const Value& value) {
    if (&value == chosen_) return replacement();
    if (value.isList()) {
      Value::List list;
      for (const Value& element : value.asList()) list.push_back(changed(element));
      return list;
    }
    if (!value.isMap()) return value;
    Value::Map map;
    for (const auto& [key, element] : value.asMap()) map.emplace_back(key, changed(element));
    return map;
  }

 private:
  void gather(std::string_view key, const Value& value) {
    values_.emplace_back(key, &value);
    if (std::ranges::count(keys_, key) < 4) keys_.push_back(key);
    if (value.isList()) {
      for (const Value& element : value.asList()) gather(key, element);
    } else if (value.isMap()) {
      for (const auto& [inner, element] : value.asMap()) gather(inner, element);
    }
  }

  template <class Elements>
  Elements rearranged(Elements elements, typename Elements::value_type stranger) {
    const auto somewhere = [&] { return elements.begin() + random_.below(elements.size()); };
    switch (elements.empty() ? 0 : random_.below(5)) {
      case 0: elements.push_back(std::move(stranger)); break;
      case 1: elements.push_back(*somewhere()); break;
      case 2: elements.erase(somewhere()); break;
      case 3: elements.erase(somewhere(), elements.end()); break;
      default: std::rotate(elements.begin(), somewhere(), elements.end());
    }
    return elements;
  }

  Value replacement() {
    const auto [key, other] = random_.pick(values_);
    if (random_.oneIn(12)) return random_.pick<Value>({{}, true, false, "", Value::List{}, Value::Map{}, *other});
    if (random_.oneIn(4)) return *random_.pick(alike_);
    if (chosen_->isList()) return rearranged(chosen_->asList(), *other);
    if (chosen_->isMap()) return rearranged(chosen_->asMap(), {std::string(key), *other});
    if (chosen_->kind() == Value::Kind::Bool) return !chosen_->asBool();
    if (!chosen_->isString()) return strangeNumber(random_);
    std::string text = chosen_->asString();
    mutateBytes_(text);
    return text;
  }

  Random& random_;
  MutateBytes mutateBytes_;
  std::vector<std::pair<std::string_view, const Value*>> values_;  // Each with the key that it is under.
  std::vector<std::string_view> keys_;
  std::vector<const Value*> alike_;
  const Value* chosen_;
};

void mutatePart(Part& part, Random& random, MutateBytes mutateBytes) {
  const bool isJson = part.name.ends_with(".json"), isMsgpack = part.name.find(".dat") != std::string::npos;
  const auto changeValue = [&] {
    const Value root =
        frontend::decode(isJson ? frontend::toMsgpack(frontend::Syntax::Json, part.contents) : part.contents);
    const Value changed = TreeMutator(root, random, mutateBytes).changed(root);
    part.contents = isJson ? changed.json() : packedLibrary(changed);
  };
  if ((isJson || isMsgpack) && !random.oneIn(5) && attempt(changeValue)) return;
  isMsgpack ? mutateBytes(part.contents) : mutateText(part.contents, random, mutateBytes);
}

}  // namespace

void mutateText(std::string& text, Random& random, MutateBytes mutateBytes) {
  const auto inNumber = [](unsigned char c) { return std::isdigit(c) != 0; };
  const auto inWord = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  const auto inSymbol = [](unsigned char c) { return std::ispunct(c) != 0; };
  const auto inLine = [](char c) { return c != '\n'; };
  const auto replace = [&](std::string_view old, const std::string& with) {
    text.replace(old.data() - text.data(), old.size(), with);
  };
  const auto borrow = [&](auto within) {
    const std::string other(someRun(text, random, within));
    replace(someRun(text, random, within), other);
  };
  switch (text.empty() ? 9 : random.below(10)) {
    case 0:
    case 1: {
      const std::string number = strangeNumber(random).text();
      return replace(someRun(text, random, inNumber), number);
    }
    case 2: return borrow(inWord);
    case 3: return borrow(inSymbol);
    case 4: return borrow(inLine);
    case 5: return replace(someRun(text, random, inLine), "");
    case 6: {
      const std::string line = cat(someRun(text, random, inLine), '\n');
      return replace(someRun(text, random, inLine).substr(0, 0), line);
    }
    default: return mutateBytes(text);
  }
}

void mutateParts(std::string& bytes, Random& random, MutateBytes mutateBytes) {
  Input input = Input::of(bytes);
  if (input.parts.empty() || random.oneIn(30)) return mutateBytes(bytes);
  Part& part = input.parts[random.below(input.parts.size())];
  switch (random.below(40)) {
    case 0: input.seed = random.any(); break;
    case 1: {
      const uint64_t profile = random.below(static_cast<uint64_t>(frontend::Profile::Lite102) + 1);
      input.profile = random.oneIn(2) ? "" : nameOf(static_cast<frontend::Profile>(profile));
      break;
    }
    case 2: mutateBytes(part.name); break;
    case 3:
      // From here on, changes are made to the stream and not to what it holds.
      if (part.name.ends_with(".zlib")) part.contents = test::compressed(part.contents);
      break;
    default: mutatePart(part, random, mutateBytes);
  }
  bytes = input.bytes();
}

}  // namespace predjit::fuzz
