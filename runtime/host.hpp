// Calls a selector's host ranker and host filter, for either engine.
#pragma once

#include "predjit/options.hpp"
#include "predjit/ranker.hpp"
#include "runtime/once.hpp"
#include "runtime/request.hpp"
#include "search/index.hpp"

namespace predjit::runtime {

class Host {
 public:
  Host(Library library, const Options& options)
      : library_(std::move(library)), ranker_(options.ranker), filter_(options.filter) {}

  /// As search::Judge::orderByHost, for a table of `file`.
  [[nodiscard]] std::optional<uint32_t> order(uint32_t file, const search::Index& index, const Request& request,
                                              std::span<uint32_t> order) const;

  /// Throws an Error if there is no filter.
  [[nodiscard]] bool accepts(Solution solution, const Request& request) const;

 private:
  struct File {
    Growing<Once<std::unique_ptr<Ranking>>> tables{1};
  };

  Library library_;
  std::shared_ptr<const Ranker> ranker_;
  std::shared_ptr<const Filter> filter_;
  Growing<Once<File>> files_{0};
};

}  // namespace predjit::runtime
