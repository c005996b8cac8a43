// YAML, through libyaml's event parser.
#include <cmath>
#include <unordered_map>

#include "frontend/format/packer.hpp"
#include "frontend/format/yaml_parser.hpp"

namespace predjit::frontend {
namespace {

// libyaml leaves the types of unquoted scalars to its caller. These are those of YAML's core schema, less octal.
void packPlain(std::string_view text, Packer& out) {
  const auto is = [&](auto... words) { return ((text == words) || ...); };
  const std::string_view digits = text.starts_with('+') ? text.substr(1) : text;
  const auto isNumeral = [&] { return digits.find_first_not_of("0123456789+-.eE") == std::string_view::npos; };
  if (const auto natural =
          text.starts_with("0x") ? numberIn<uint64_t>(text.substr(2), 16) : numberIn<uint64_t>(digits)) {
    out.next().pack_uint64(*natural);
  } else if (const auto integer = numberIn<int64_t>(digits)) {
    out.next().pack_int64(*integer);
  } else if (const auto real = isNumeral() ? numberIn<double>(digits) : std::nullopt) {
    out.real(*real);
  } else if (is("true", "True", "TRUE")) {
    out.next().pack_true();
  } else if (is("false", "False", "FALSE")) {
    out.next().pack_false();
  } else if (is("", "~", "null", "Null", "NULL")) {
    out.next().pack_nil();
  } else if (is(".inf", "-.inf", ".nan")) {
    out.real(text == ".nan" ? NAN : text == ".inf" ? INFINITY : -INFINITY);
  } else {
    out.string(text);
  }
}

class YamlPacker {
 public:
  explicit YamlPacker(Packer& out) : out_(out) {}

  void take(const yaml_event_t& event) {
    switch (event.type) {
      case YAML_SCALAR_EVENT: {
        const auto& scalar = event.data.scalar;
        const std::string_view text(reinterpret_cast<const char*>(scalar.value), scalar.length);
        begin(anchorOf(event));
        scalar.plain_implicit != 0 ? packPlain(text, out_) : out_.string(text);
        return end();
      }
      case YAML_SEQUENCE_START_EVENT: begin(anchorOf(event)); return out_.open(false);
      case YAML_MAPPING_START_EVENT: begin(anchorOf(event)); return out_.open(true);
      case YAML_SEQUENCE_END_EVENT:
      case YAML_MAPPING_END_EVENT: out_.close(); return end();
      case YAML_ALIAS_EVENT: return expand(reinterpret_cast<const char*>(event.data.alias.anchor));
      case YAML_DOCUMENT_START_EVENT:
        if (!out_.bytes().empty()) throw Error("bad-syntax", "a second YAML document starts here");
        return;
      default: return;
    }
  }

 private:
  void begin(const char* anchor) { open_.emplace_back(anchor != nullptr ? anchor : "", out_.bytes().size()); }

  void end() {
    const auto& [anchor, start] = open_.back();
    if (!anchor.empty()) {
      limits::check(anchors_.size() + 1, limits::kFileItems, "YAML anchors");
      anchors_[anchor] = {start, out_.bytes().size() - start};
    }
    open_.pop_back();
  }

  void expand(const std::string& anchor) {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) throw Error("bad-syntax", cat("no complete value has the anchor '", anchor, "'"));
    const auto [start, size] = found->second;
    limits::check(expanded_ += size, limits::kAliasBytes, "bytes from YAML aliases");
    out_.next();
    out_.write(out_.bytes().substr(start, size).data(), size);
  }

  Packer& out_;
  std::vector<std::pair<std::string, size_t>> open_;                    // Each unfinished value's anchor and start.
  std::unordered_map<std::string, std::pair<size_t, size_t>> anchors_;  // Start and size.
  uint64_t expanded_ = 0;
};

}  // namespace

void packYaml(std::string_view text, Packer& out, Place& place) {
  YamlParser parser(text, [&](uint64_t read) { out.checkProgress(read); });
  YamlPacker packer(out);
  parser.forEachEvent(place, [&](const yaml_event_t& event) { packer.take(event); });
}

}  // namespace predjit::frontend
