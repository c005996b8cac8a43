// The files of one library: their IR, loaded on first use, and the plans compiled from it. File 0 is the master.
#pragma once

#include <map>
#include <unordered_map>

#include "frontend/format/reader.hpp"
#include "frontend/gemm/context.hpp"
#include "frontend/tensile/profile.hpp"
#include "ir/module.hpp"
#include "predjit/library.hpp"
#include "runtime/native/plan_memory.hpp"
#include "runtime/once.hpp"

namespace predjit::runtime {

/// A file's IR as it was read, unsimplified. It never changes.
struct Loaded {
  ir::Module module;
  std::vector<uint32_t> children;          ///< The file that each of the module's children is.
  std::vector<int32_t> indices;            ///< Of its solutions.
  std::vector<Once<search::Blob>> tables;  ///< For each node, the interpreter's index.

  [[nodiscard]] const search::Index& indexOf(uint32_t node) const {
    return tables[node].getOr([&] { return search::prepare(module.nodes[node]); }).header<search::Index>();
  }
};

class Store {
 public:
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  virtual ~Store() = default;

  struct Description {
    std::string path{};
    frontend::Profile profile = frontend::Profile::Tensile;
    std::vector<std::string> architectures{};
  };
  [[nodiscard]] const Description& description() const { return description_; }

  /// The files known so far. It grows when a child that is read names further ones.
  [[nodiscard]] uint32_t fileCount() const { return count_.load(std::memory_order_acquire); }
  [[nodiscard]] const std::string& nameOf(uint32_t file) const { return files_[file].name; }
  /// Where a file is read from.
  [[nodiscard]] virtual std::string pathOf(uint32_t /*file*/) const { return description_.path; }

  /// Throws, the same Error each time, if the file is missing or broken.
  const Loaded& load(uint32_t file) {
    const Loaded* loaded = files_[file].loaded.get();
    return loaded != nullptr ? *loaded : loadNow(file);
  }

  /// By the files that are loaded: those that close a circle of placeholders, or are further down than a query goes.
  [[nodiscard]] std::map<uint32_t, Error> placeholderFaults() const;
  /// Throws the first of them.
  void checkPlaceholders() const;
  [[nodiscard]] Error tooDeep(uint32_t file) const;

  /// The position of `solution` among its file's. Throws if it is not one of this library's.
  uint32_t positionOf(Solution solution);
  /// The indices of a file's solutions, rising.
  virtual std::span<const int32_t> indicesOf(uint32_t file) { return load(file).indices; }
  virtual Solution find(int32_t index);
  const SolutionInfo& info(Solution solution);
  /// The rules that a file was read under: later than the library's, if it holds what only later releases write.
  virtual frontend::Profile profileOf(uint32_t /*file*/) { return description_.profile; }
  /// A solution's record, as msgpack.
  virtual std::string readRecord(uint32_t file, uint32_t position) = 0;
  /// Calls `read` at the start of a record. An Error from it is given the solution and the place.
  void inRecord(Solution solution, const std::function<void(frontend::Reader&)>& read);

  /// Throws an Error if this library cannot answer for that device and those options.
  virtual void admit(const frontend::Context& /*context*/) const {}
  /// A plan that needs no compiling, or null. It lives as long as the store.
  virtual const Plan* readyPlan(uint32_t /*file*/, Query /*query*/, const frontend::Context& /*context*/,
                                jit::Cpu /*cpu*/) {
    return nullptr;
  }
  /// Why plans that the store was meant to have ready are not. Empty if nothing is amiss.
  [[nodiscard]] virtual std::string whyNotReady(jit::Cpu /*cpu*/) const { return {}; }
  /// Compiles a plan, or finds one that was compiled for a context that differs in nothing the file reads.
  const Plan& compiledPlan(uint32_t file, Query query, const frontend::Context& context, const CodeOptions& options);

 protected:
  Store() = default;

  /// Called with the loading lock held, once for each file.
  virtual ir::Module read(uint32_t file) = 0;
  /// Called with that lock held, when a file is first named.
  virtual void discovered(uint32_t /*file*/) {}
  /// The place in a file of what is at `within` in one of its records.
  virtual Place placeInFile(uint32_t file, uint32_t /*position*/, const Place& within) {
    return {.file = pathOf(file), .path = within.path};
  }
  /// The file of that name, which is added if it is new.
  uint32_t fileNamed(const std::string& name);

  Description description_;

 private:
  struct File {
    std::string name;
    Once<Loaded> loaded;
    Once<Error> failure;
    Once<std::vector<Once<SolutionInfo>>> infos;
    std::map<std::string, const Plan*> plans;  // Guarded by the compiling lock.
  };

  const Loaded& loadNow(uint32_t file);

  Growing<File> files_{64};
  PlanMemory planMemory_;  // Guarded by the compiling lock.
  std::atomic<uint32_t> count_ = 0;
  std::unordered_map<std::string, uint32_t> ids_;
};

/// A library of one module, over any subject. Its solutions have no records.
std::shared_ptr<Store> storeOf(ir::Module module, Store::Description description = {});

}  // namespace predjit::runtime
