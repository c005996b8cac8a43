#include "tools/command.hpp"

#include <algorithm>

#include "ir/strings.hpp"
#include "predjit/error.hpp"
#include "tools/words.hpp"

namespace predjit::tools {

uint64_t parseNumber(const std::string& what, const std::string& text, uint64_t least, uint64_t most) {
  const std::optional number =
      text.starts_with("0x") ? numberIn<uint64_t>(text.substr(2), 16) : numberIn<uint64_t>(text);
  if (!number || *number < least || *number > most) {
    throw Error("bad-usage", cat(what, " needs a number from ", least, " to ", most, ", not '", text, "'"));
  }
  return *number;
}

Command Command::subcommand(const std::string& name, const std::string& summary) const {
  Command added(*syntax_);
  added.own_ = &syntax_->emplace_back(Subcommand{name, summary});
  return added;
}

Command Command::group(const std::string& heading) const {
  Command grouped = *this;
  grouped.heading_ = heading;
  return grouped;
}

void Command::notes(const std::string& text, std::vector<Term> terms) const {
  own_->notes = text;
  own_->terms = std::move(terms);
}

void Command::example(const std::string& arguments) const {
  own_->examples.push_back(cat("predjit ", own_->name, ' ', arguments));
}

void Command::option(const std::string& name, Takes takes, Take take, const std::string& help) const {
  own_->options.push_back({split(name, ','), std::move(takes), std::move(take), help, heading_});
}

void Command::option(const std::string& name, Takes takes, std::string& value, const std::string& help) const {
  option(name, std::move(takes), [&value](const std::string& text) { value = text; }, help);
}

void Command::required(const std::string& name, std::string& path, const std::string& help) const {
  option(name, Takes::path(), path, help);
  last().required = true;
}

void Command::repeated(const std::string& name, Takes takes, Take take, const std::string& help) const {
  option(name, std::move(takes), std::move(take), help);
  last().repeats = true;
}

void Command::repeated(const std::string& name, Takes takes, std::vector<std::string>& values,
                       const std::string& help) const {
  repeated(name, std::move(takes), [&values](const std::string& text) { values.push_back(text); }, help);
}

void Command::number(const std::string& name, uint64_t& value, uint64_t least, uint64_t most,
                     const std::string& help) const {
  option(name, {"N"}, [=, &value](const std::string& text) { value = parseNumber(name, text, least, most); }, help);
}

void Command::choice(const std::string& name, Take take, const std::vector<std::string>& choices,
                     const std::string& help) const {
  const auto check = [=, take = std::move(take)](const std::string& word) {
    if (std::ranges::count(choices, word) == 0)
      throw Error("bad-usage", cat(name, " cannot be '", word, "'"), "use one of " + joined(choices, ", "));
    take(word);
  };
  option(name, {joined(choices, "|"), [choices] { return choices; }}, check, help);
  last().required = last().positional();
}

void Command::choice(const std::string& name, std::string& value, const std::vector<std::string>& choices,
                     const std::string& help) const {
  choice(
      name, [&value](const std::string& word) { value = word; }, choices,
      value.empty() ? help : cat(help, ". The default is ", value));
}

void Command::flag(const std::string& name, std::function<void()> take, const std::string& help) const {
  option(name, {}, [take = std::move(take)](const std::string& /*none*/) { take(); }, help);
}

void Command::flag(const std::string& name, bool& value, const std::string& help) const {
  flag(name, [&value] { value = true; }, help);
}

}  // namespace predjit::tools
