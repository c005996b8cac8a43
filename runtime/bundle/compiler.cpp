// Compiles a library into a bundle.
#include <algorithm>

#include "frontend/format/replace_file.hpp"
#include "frontend/gemm/device.hpp"
#include "frontend/tensile/locate.hpp"
#include "ir/text/text.hpp"
#include "predjit/bundle.hpp"
#include "runtime/bundle/bundle_store.hpp"
#include "runtime/context.hpp"
#include "runtime/file_store.hpp"
#include "runtime/native/planner.hpp"
#include "runtime/override_file.hpp"

namespace predjit::runtime::bundle {
namespace {

// Inflating this much takes about as long as reading it from a disk, and neighbouring records have much in common.
constexpr size_t kRecordBlockBytes = 1 << 16;

jit::Cpu targetCpu([[maybe_unused]] Isa isa) {
#if defined(__x86_64__)
  return cpuFor(isa);
#else
  return jit::Cpu::Baseline;
#endif
}

class Compiler {
 public:
  Compiler(const Library& library, const BundleOptions& options) : store_(*library.store()), options_(options) {
    const Directory* source = directoryOf(store_);
    directory_ = {.release = PREDJIT_VERSION,
                  .buildStamp = kBuildStamp,
                  .sourceDigest = sourceDigest(library),
                  .library = store_.description(),
                  .distance = source != nullptr ? source->distance : distanceFor(options.library),
                  .device = options.device,
                  .cpu = targetCpu(options.options.isa)};
    directory_.device.arch = frontend::baseArch(options.device.arch);
    if (source != nullptr) directory_.overrides = source->overrides;
    if (const std::optional<std::string>& path = options.options.overrides) {
      directory_.overrides = path->empty() ? "" : readOverrideFile(*path, store_.description().profile).text;
    }
    chooseTargets();
  }

  std::string run() && {
    for (uint32_t file = 0; file < store_.fileCount(); ++file) {
      if (options_.progress) options_.progress(file, store_.fileCount());
      addFile(file);
    }
    if (options_.progress) options_.progress(store_.fileCount(), store_.fileCount());
    directory_.hasCode = !code_.empty();
    return std::move(archive_).finish(directory_.encode());
  }

 private:
  // An architecture to make plans for or, if its name is empty, any.
  struct Target {
    std::string arch;
    frontend::Context context;
    std::vector<bool> reaches;  // By file.
    bool routesOnly;            // It gets no plans for files that hold solutions.
  };

  struct Made {
    StoredPlan plan;
    std::vector<uint32_t> children;
  };

  void chooseTargets() {
    const auto add = [&](const std::string& arch, bool routesOnly) {
      Device device = options_.device;
      device.arch = arch;
      targets_.push_back({arch, contextFor(store_.description(), device, options_.options),
                          std::vector<bool>(store_.fileCount()), routesOnly});
      targets_.back().reaches[0] = true;
    };
    if (!options_.device.arch.empty()) return add(options_.device.arch, false);
    for (const std::string& arch : store_.description().architectures) add(arch, false);
    // A lazy master's plans are small, and with them a device that it has nothing for is told so without any IR.
    add("", !targets_.empty());
  }

  [[nodiscard]] bool isOpen(const Target& target, std::string_view field) const {
    if (field == "option.selection_method") return !options_.options.selectionMethod;
    if (!field.starts_with("device.")) return false;
    field.remove_prefix(field.find('.') + 1);
    const auto given = std::ranges::find(frontend::deviceFields(), field, &frontend::DeviceField::name);
    if (given != frontend::deviceFields().end()) return options_.device.*given->member == 0;
    return target.arch.empty() || !field.starts_with("arch");
  }

  void addFile(uint32_t file) {
    const Loaded& loaded = store_.load(file);
    Entry entry{archive_.addCompressed(ir::print(loaded.module)), archive_.add(packed(loaded.indices))};
    if (store_.profileOf(file) != store_.description().profile) entry.profile = nameOf(store_.profileOf(file));
    addRecords(file, loaded.indices.size(), entry);
    std::map<std::string, std::optional<Made>> views;
    for (Target& target : targets_) {
      if (!target.reaches[file] || (target.routesOnly && !loaded.indices.empty())) continue;
      for (int query = 0; query < kQueryCount; ++query) {
        if (isWanted(loaded.module, static_cast<Query>(query)))
          addPlan(loaded, static_cast<Query>(query), target, views, entry);
      }
    }
    directory_.solutions += loaded.indices.size();
    directory_.names += store_.nameOf(file) + '\0';
    directory_.entries.push_back(archive_.add(entry.encode()));
  }

  void addRecords(uint32_t file, uint32_t count, Entry& entry) {
    for (uint32_t position = 0; position < count;) {
      entry.blockStarts.push_back(position);
      std::string block;
      while (position < count && block.size() < kRecordBlockBytes) block += store_.readRecord(file, position++);
      entry.recordBlocks.push_back(archive_.addCompressed(block));
    }
  }

  // Few files have kernels for groups, and grouped plans for the others would double the bundle.
  [[nodiscard]] bool isWanted(const ir::Module& module, Query query) const {
    if (!frontend::QueryContext::of(query).grouped) return true;
    const auto takesGroups = [](const ir::SolutionDef& solution) { return solution.workspace.has_value(); };
    return isLite(store_.description().profile) &&
           (!module.children.empty() || std::ranges::any_of(module.solutions, takesGroups));
  }

  void addPlan(const Loaded& loaded, Query query, Target& target, std::map<std::string, std::optional<Made>>& views,
               Entry& entry) {
    target.context.query = frontend::QueryContext::of(query);
    const ir::Bindings bindings =
        partialBindings(loaded.module, target.context, [&](std::string_view field) { return isOpen(target, field); });
    const auto [view, isNew] = views.try_emplace(viewKey(query, bindings));
    if (isNew) view->second = make(loaded, query, bindings);
    for (const uint32_t child : view->second ? view->second->children : loaded.children) target.reaches[child] = true;
    if (!view->second) return;

    StoredPlan& plan = entry.plans.emplace_back(view->second->plan);
    plan.query = static_cast<uint64_t>(query);
    for (size_t i = 0; i < bindings.size(); ++i) {
      if (!bindings[i]) continue;
      const Field& field = frontend::contextSchema()->fields()[i];
      std::fill_n(&plan.mask[field.offset], sizeOf(field.storage), 0xff);
      std::copy_n(reinterpret_cast<const uint8_t*>(&target.context) + field.offset, sizeOf(field.storage),
                  &plan.values[field.offset]);
    }
  }

  // What cannot be compiled is left to its IR, as it would be in a library.
  std::optional<Made> make(const Loaded& loaded, Query query, const ir::Bindings& bindings) {
    if (!haveJit_) return std::nullopt;
    try {
      const Planned planned = planFor(loaded.module, loaded.children, query, bindings);
      StoredPlan plan = withCode(planned.program);
      const std::span<const std::byte> data = planned.data.bytes();
      plan.data = archive_.add({reinterpret_cast<const char*>(data.data()), data.size()});
      return Made{plan, childrenOf(planned.data.header<PlanData>())};
    } catch (const Error& error) {
      haveJit_ = error.code() != "jit-unavailable";
      if (directory_.omission.empty()) directory_.omission = error.message();
      return std::nullopt;
    }
  }

  StoredPlan withCode(const jit::Program& program) {
    const std::string fingerprint = fingerprintOf(program);
    if (const auto found = code_.find(fingerprint); found != code_.end()) return found->second;
    const jit::Result code = runJit(program, directory_.cpu, jit::Output::Image);
    return code_[fingerprint] = {.image = archive_.add(code.bytes), .entries = archive_.add(packed(code.entries))};
  }

  Store& store_;
  const BundleOptions& options_;
  Directory directory_;
  std::vector<Target> targets_;
  ArchiveWriter archive_;
  std::unordered_map<std::string, StoredPlan> code_;  // By fingerprint.
  bool haveJit_ = true;
};

void refuseToReplaceSources(const Library& library, const std::string& bundle) {
  const std::optional<frontend::FileStamp> stamp = frontend::stampOf(bundle);
  if (!stamp || isBundle(bundle)) return;
  library.loadAll();
  for (uint32_t file = 0; file < library.store()->fileCount(); ++file) {
    if (frontend::stampOf(library.store()->pathOf(file)) == stamp)
      throw Error("bad-usage", "this is one of the library's own files", "name another output", {.file = bundle});
  }
}

}  // namespace
}  // namespace predjit::runtime::bundle

predjit::BundleInfo predjit::compileBundle(const std::string& library, const std::string& bundle,
                                           const BundleOptions& options) {
  const std::string& arch = options.device.arch;
  if (!arch.empty()) frontend::requireArch(arch);
  frontend::requireReplaceable(bundle);
  LibraryOptions opening = options.library;
  if (opening.arch.empty()) opening.arch = arch;
  // Opened afresh, as the numbers of files and expressions depend on the order in which they are read.
  const Library sources(runtime::openVerified(frontend::findMaster(library, opening.arch, opening.profile), opening));
  runtime::bundle::refuseToReplaceSources(sources, bundle);
  frontend::replaceFile(bundle, runtime::bundle::Compiler(sources, options).run());
  return inspectBundle(bundle);
}
