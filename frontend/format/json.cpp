// JSON, through nlohmann-json's event parser.
#include <boost/iterator/iterator_adaptor.hpp>
#include <nlohmann/json.hpp>

#include "frontend/format/packer.hpp"

namespace predjit::frontend {
namespace {

struct Progress {
  const char *start, *last;
  Packer& out;
};

// The parser's events carry no position, so its input tells how far it has got.
class Tracked : public boost::iterator_adaptor<Tracked, const char*> {
 public:
  Tracked(const char* at, Progress& progress) : iterator_adaptor(at), progress_(&progress) {}
  void increment() {
    progress_->last = base_reference()++;
    if (const size_t read = base() - progress_->start; read % (1 << 16) == 0) progress_->out.checkProgress(read);
  }

 private:
  Progress* progress_;
};

class JsonPacker final : public nlohmann::json::json_sax_t {
 public:
  explicit JsonPacker(Packer& out) : out_(out) {}

  bool null() override { return done(out_.next().pack_nil()); }
  bool boolean(bool value) override { return done(value ? out_.next().pack_true() : out_.next().pack_false()); }
  bool number_integer(int64_t value) override { return done(out_.next().pack_int64(value)); }
  bool number_unsigned(uint64_t value) override { return done(out_.next().pack_uint64(value)); }
  bool number_float(double value, const std::string& /*text*/) override { return out_.real(value), true; }
  bool string(std::string& value) override { return out_.string(value), true; }
  bool key(std::string& value) override { return string(value); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(size_t /*size*/) override { return out_.open(true), true; }
  bool start_array(size_t /*size*/) override { return out_.open(false), true; }
  bool end_object() override { return out_.close(), true; }
  bool end_array() override { return end_object(); }

  bool parse_error(size_t /*at*/, const std::string& /*token*/, const nlohmann::json::exception& error) override {
    // The library's message starts with its own code and position.
    const std::string_view message = error.what();
    const size_t dash = message.find(" - ");
    const size_t cause = dash != std::string_view::npos ? dash + 3 : message.find("] ") + 2;
    throw Error("bad-syntax", cat("not valid JSON: ", message.substr(cause, 160)));
  }

 private:
  static bool done(const msgpack::packer<Packer>& /*packer*/) { return true; }
  Packer& out_;
};

}  // namespace

void packJson(std::string_view text, Packer& out, Place& place) {
  Progress progress{text.begin(), text.begin(), out};
  try {
    JsonPacker packer(out);
    nlohmann::json::sax_parse(Tracked(text.begin(), progress), Tracked(text.end(), progress), &packer);
  } catch (...) {
    moveAfter({text.begin(), progress.last}, place);
    throw;
  }
}

}  // namespace predjit::frontend
