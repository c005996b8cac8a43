#include "runtime/overrides.hpp"

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <cstdlib>
#include <numeric>
#include <set>

#include "runtime/bundle/bundle_store.hpp"
#include "runtime/dispatcher.hpp"

namespace predjit::runtime {
namespace {

using frontend::Profile;

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::string pathFromEnvironment(Profile profile) {
  if (!isLite(profile)) return variable("ROCBLAS_TENSILE_GEMM_OVERRIDE_PATH");
  const std::string mode = newestOf(profile) >= Profile::Lite102 ? variable("HIPBLASLT_TUNING_MODE") : "";
  return variable(mode == "cache" || mode == "tune" ? "HIPBLASLT_TUNING_CACHE_PATH" : "HIPBLASLT_TUNING_OVERRIDE_FILE");
}

// Finding an index may read every child, so the one that answers the row's own problem is tried first.
Solution solutionFor(Dispatcher& dispatcher, const OverrideRow& row) {
  Solution usual;
  try {
    if (dispatcher.rank(0, {&row.problem, Query::Best}, {&usual, 1}) == 0) usual = {};
  } catch (const Error&) {
    usual = {};  // An override may answer where the library cannot.
  }
  if (usual && std::ranges::binary_search(dispatcher.store().indicesOf(usual.file), row.index)) {
    return {row.index, usual.file};
  }
  return dispatcher.store().find(row.index);
}

bool isStreamK(const Value& record) {
  const Value* sizes = record.find("sizeMapping");
  const Value* mode = sizes != nullptr ? sizes->find("streamK") : nullptr;
  return mode != nullptr && mode->asInt() > 0;
}

}  // namespace

std::shared_ptr<const Overrides> Overrides::open(const Store& store, const Options& options) {
  const Profile profile = store.description().profile;
  const std::string path = options.overrides ? *options.overrides : pathFromEnvironment(profile);
  if (path.empty()) {
    const bundle::Directory* bundle = options.overrides ? nullptr : bundle::directoryOf(store);
    if (bundle == nullptr || bundle->overrides.empty()) return nullptr;
    const std::string name = store.description().path + "(overrides)";
    return std::make_shared<Overrides>(parseOverrideFile(name, bundle->overrides, profile), profile);
  }
  try {
    return std::make_shared<Overrides>(readOverrideFile(path, profile), profile);
  } catch (const Error& error) {
    if (options.overrides) throw;
    return std::make_shared<Overrides>(OverrideFile{.path = path, .skipped = {error}}, profile);
  }
}

Overrides::Overrides(OverrideFile file, Profile profile)
    : file_(std::move(file)), profile_(profile), targets_(file_.rows.size()) {
  for (uint32_t row = 0; row < file_.rows.size(); ++row) {
    byKey_[OverrideKey::of(file_.rows[row].problem, profile)].push_back(row);
  }
  for (auto& [key, rows] : byKey_) {
    // After ROCm 6.4, a row that repeats an earlier one no longer moves it to the front.
    std::set<std::pair<int32_t, std::string_view>> seen;
    const auto repeats = [&](uint32_t row) {
      return !seen.emplace(file_.rows[row].index, file_.rows[row].kernelName).second;
    };
    if (profile > Profile::Lite64) std::erase_if(rows, repeats);
    std::ranges::reverse(rows);
  }
}

size_t Overrides::Hash::operator()(const OverrideKey& key) const noexcept {
  size_t hash = boost::hash_range(key.sizes.begin(), key.sizes.end());
  boost::hash_combine(hash, std::accumulate(key.strides.begin(), key.strides.end(), uint64_t{0}));
  return hash;
}

std::span<const uint32_t> Overrides::rowsFor(const Problem& problem) const {
  const auto found = byKey_.find(OverrideKey::of(problem, profile_));
  return found != byKey_.end() ? found->second : std::span<const uint32_t>();
}

Overrides::Target Overrides::lookUp(const Selector& selector, const OverrideRow& row) const {
  using enum Target::State;
  const Solution solution = solutionFor(selector.dispatcher(), row);
  if (!solution) return {Missing, solution};
  if (!row.kernelName.empty()) {
    const SolutionInfo& info = selector.library().info(solution);
    if (row.kernelName != info.name && row.kernelName != info.kernelName) return {Renamed, solution};
  }
  const bool withholds = isLite(profile_) && profile_ <= Profile::Lite64 &&
                         selector.dispatcher().context(Query::Top).option.selection_method != 2;
  return {withholds && isStreamK(selector.library().record(solution)) ? Withheld : Usable, solution};
}

const Overrides::Target& Overrides::targetOf(const Selector& selector, uint32_t row) const {
  return targets_[row].getOr([&] { return lookUp(selector, file_.rows[row]); });
}

Overrides::Hit Overrides::find(const Selector& selector, Query query, const Problem& problem) const {
  if (query != Query::Best && query != Query::Top) return {};
  // Tensile's forced index comes before its overrides.
  if (query == Query::Best && selector.dispatcher().context(query).option.solution_index >= 0) return {};
  for (const uint32_t row : rowsFor(problem)) {
    const Target& target = targetOf(selector, row);
    if (target.state != Target::State::Usable) continue;
    if (selector.accepts(target.solution, problem)) return {&file_.rows[row], target.solution};
    if (!isLite(profile_)) break;  // rocBLAS keeps one solution for each key.
  }
  return {};
}

size_t Overrides::rank(const Selector& selector, Query query, const Problem& problem, std::span<Solution> out) const {
  const Hit hit = find(selector, query, problem);
  if (hit.row == nullptr) return selector.dispatcher().rank(0, {&problem, query}, out);
  out[0] = hit.solution;
  std::span<Solution> rest = out.subspan(1);
  if (rest.empty()) return 1;
  rest = rest.first(selector.dispatcher().rank(0, {&problem, query}, rest));
  // hipBLASLt takes out the last repeat of the override, and no other.
  const auto repeat = std::find(rest.rbegin(), rest.rend(), hit.solution);
  if (repeat == rest.rend()) return 1 + rest.size();
  std::copy(repeat.base(), rest.end(), repeat.base() - 1);
  return rest.size();
}

void Overrides::warmUp(const Selector& selector) const {
  for (const auto& [key, rows] : byKey_) warmUp(selector, file_.rows[rows[0]].problem);
}

void Overrides::warmUp(const Selector& selector, const Problem& problem) const {
  for (const uint32_t row : rowsFor(problem)) {
    const Target& target = targetOf(selector, row);
    if (target.state == Target::State::Usable) selector.dispatcher().compileNow(target.solution.file, Query::Accepts);
  }
}

}  // namespace predjit::runtime
