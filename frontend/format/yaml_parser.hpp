// libyaml's parser over a text, with its failures as Errors.
#pragma once

#include <yaml.h>

#include <exception>
#include <functional>
#include <memory>
#include <string_view>

#include "predjit/error.hpp"

namespace predjit::frontend {

/// The anchor that the event gives to the value that it starts, or null.
inline const char* anchorOf(const yaml_event_t& event) {
  return reinterpret_cast<const char*>(event.type == YAML_SCALAR_EVENT           ? event.data.scalar.anchor
                                       : event.type == YAML_SEQUENCE_START_EVENT ? event.data.sequence_start.anchor
                                       : event.type == YAML_MAPPING_START_EVENT  ? event.data.mapping_start.anchor
                                                                                 : nullptr);
}

/// It reads the text once. When a call throws, `place` has the line and column that it was reading.
class YamlParser {
 public:
  /// `onRead` is told now and then how many bytes have been read, and may throw.
  explicit YamlParser(std::string_view text, std::function<void(uint64_t)> onRead = nullptr);
  YamlParser(const YamlParser&) = delete;
  YamlParser& operator=(const YamlParser&) = delete;
  ~YamlParser() { yaml_parser_delete(&parser_); }

  template <class Take>
  void forEachEvent(Place& place, Take take) {
    for (yaml_event_t event;;) {
      if (yaml_parser_parse(&parser_, &event) == 0) fail(place);
      const std::unique_ptr<yaml_event_t, void (*)(yaml_event_t*)> owner(&event, yaml_event_delete);
      moveTo(event.start_mark, place);
      if (event.type == YAML_STREAM_END_EVENT) return;
      take(event);
    }
  }

  /// The first document as a graph, which the caller must delete.
  void load(yaml_document_t& document, Place& place) {
    if (yaml_parser_load(&parser_, &document) == 0) fail(place);
  }

 private:
  static void moveTo(const yaml_mark_t& mark, Place& place) {
    place.line = mark.line + 1;
    place.column = mark.column + 1;
  }
  static int read(void* self, unsigned char* into, size_t room, size_t* got);
  [[noreturn]] void fail(Place& place) const;

  yaml_parser_t parser_{};
  std::string_view text_;
  size_t read_ = 0;
  std::function<void(uint64_t)> onRead_;
  std::exception_ptr stopped_;  // By `onRead_`. An exception must not pass through C.
};

}  // namespace predjit::frontend
