// msgpack to Value, through msgpack-cxx's event parser.
#include <msgpack.hpp>

#include "frontend/format/reader.hpp"
#include "ir/limits.hpp"

namespace predjit::frontend {
namespace {

class Decoder : public msgpack::null_visitor {
 public:
  Value result() { return std::move(values_.back()); }

  bool visit_nil() { return add(Value()); }
  bool visit_boolean(bool value) { return add(value); }
  bool visit_positive_integer(uint64_t value) { return add(value); }
  bool visit_negative_integer(int64_t value) { return add(value); }
  bool visit_float32(float value) { return add(double{value}); }
  bool visit_float64(double value) { return add(value); }
  bool visit_str(const char* data, uint32_t size) { return add(std::string_view(data, size)); }
  bool visit_bin(const char* data, uint32_t size) { return visit_str(data, size); }
  static bool visit_ext(const char* /*data*/, uint32_t /*size*/) { return false; }
  bool start_array(uint32_t /*size*/) { return open(); }
  bool start_map(uint32_t /*size*/) { return open(); }

  bool end_array() {
    const auto first = values_.begin() + starts_.back();
    return close(Value::List(std::make_move_iterator(first), std::make_move_iterator(values_.end())));
  }

  bool end_map() {
    Value::Map map;
    map.reserve((values_.size() - starts_.back()) / 2);
    for (size_t i = starts_.back(); i < values_.size(); i += 2) {
      // The text of keys within keys would double at each level.
      if (values_[i].isList() || values_[i].isMap()) throw Error("bad-value", "a key cannot be a list or a map");
      map.emplace_back(values_[i].plain(), std::move(values_[i + 1]));
    }
    return close(std::move(map));
  }

 private:
  bool add(Value value) {
    limits::check(++count_, limits::kValueElements, "elements in one value");
    values_.push_back(std::move(value));
    return true;
  }

  bool open() {
    limits::check(starts_.size() + 1, limits::kNesting, "levels of nesting");
    starts_.push_back(static_cast<ptrdiff_t>(values_.size()));
    return true;
  }

  bool close(Value container) {
    values_.resize(starts_.back());
    starts_.pop_back();
    return add(std::move(container));
  }

  std::vector<Value> values_;  // The elements of every open container.
  std::vector<ptrdiff_t> starts_;
  uint64_t count_ = 0;
};

}  // namespace

Value decode(std::string_view bytes) {
  limits::check(bytes.size(), limits::kValueBytes, "bytes in one value");
  Decoder decoder;
  if (!msgpack::parse(bytes.data(), bytes.size(), decoder)) throw Error("bad-syntax", "not valid msgpack");
  return decoder.result();
}

}  // namespace predjit::frontend
