// Libraries and selectors from C.
#include "runtime/c/handles.hpp"
#include "runtime/c/problems.hpp"

using namespace predjit;
using namespace predjit::c;

predjit_library::predjit_library(Library opened) : library(std::move(opened)), profile(library.profile()) {
  for (const std::string& arch : library.architectures()) architectures.push_back(arch.c_str());
}

struct predjit_acceptor {
  Acceptor acceptor;
  Selector owner;
};

namespace {

const Library& libraryOf(const predjit_library* library) { return need(library, "library").library; }
const Selector& selectorOf(const predjit_selector* selector) { return need(selector, "selector").selector; }

}  // namespace

predjit_status predjit_library_open(const char* path, const predjit_library_options* options,
                                    predjit_library** library) {
  return create(library, [&] { return Library::open(needText(path, "path"), libraryOptionsOf(options)); });
}

void predjit_library_free(predjit_library* library) { delete library; }

predjit_status predjit_library_describe(const predjit_library* library, predjit_library_info* info) {
  return guarded([&] {
    const auto& [opened, profile, architectures] = need(library, "library");
    writeStruct(
        info,
        {0, opened.path().c_str(), profile.c_str(), architectures.data(), architectures.size(), opened.isTensileLite()},
        "info");
  });
}

predjit_status predjit_library_load_all(const predjit_library* library) {
  return guarded([&] { libraryOf(library).loadAll(); });
}

predjit_status predjit_library_find(const predjit_library* library, int32_t index, predjit_solution* solution) {
  return guarded([&] { write(need(solution, "solution"), libraryOf(library).find(index)); });
}

predjit_status predjit_solution_describe(const predjit_library* library, predjit_solution solution,
                                         predjit_solution_info* info) {
  return guarded([&] {
    const SolutionInfo& found = libraryOf(library).info(solutionOf(solution));
    writeStruct(info, {0, found.name.c_str(), found.kernelName.c_str(), found.file.c_str()}, "info");
  });
}

predjit_status predjit_solution_record(const predjit_library* library, predjit_solution solution,
                                       predjit_value** record) {
  return guarded([&] {
    need(record, "record") = nullptr;
    *record = reinterpret_cast<predjit_value*>(new Value(libraryOf(library).record(solutionOf(solution))));
  });
}

predjit_status predjit_selector_create(const predjit_library* library, const predjit_device* device,
                                       const predjit_options* options, predjit_selector** selector) {
  return create(selector, [&] { return Selector(libraryOf(library), deviceOf(device), optionsOf(options)); });
}

predjit_status predjit_selector_open(const char* path, const predjit_device* device, const predjit_options* options,
                                     predjit_selector** selector) {
  return create(selector, [&] { return Selector(needText(path, "path"), deviceOf(device), optionsOf(options)); });
}

void predjit_selector_free(predjit_selector* selector) { delete selector; }

const predjit_library* predjit_selector_library(const predjit_selector* selector) {
  return selector != nullptr ? &selector->library : nullptr;
}

predjit_status predjit_selector_tiers(const predjit_selector* selector, predjit_tiers* tiers) {
  return guarded([&] { writeTiers(tiers, selectorOf(selector).status()); });
}

predjit_status predjit_pick_sized(size_t problem_size, const predjit_selector* selector, const predjit_problem* problem,
                                  predjit_solution* solution) {
  return guarded([=] {
    const auto pick = [selector](Problems one) { return selectorOf(selector).pick(one[0]); };
    write(need(solution, "solution"), withProblems(problem_size, problem, 1, pick));
  });
}

predjit_status predjit_pick_many_sized(size_t problem_size, const predjit_selector* selector,
                                       const predjit_problem* problems, size_t count, predjit_solution* solutions) {
  return guarded([=] {
    withProblems(problem_size, problems, count,
                 [=](Problems all) { selectorOf(selector).pickMany(all, solutionsAt(solutions, count)); });
  });
}

predjit_status predjit_select_sized(size_t problem_size, const predjit_selector* selector, int32_t query,
                                    const predjit_problem* problems, size_t count, predjit_solution* solutions,
                                    size_t capacity, size_t* found) {
  return guarded([=] {
    need(found, "found") = 0;
    *found = withProblems(problem_size, problems, count, [=](Problems all) {
      return selectorOf(selector).query(queryOf(query), all, solutionsAt(solutions, capacity));
    });
    return checkRoom(*found, capacity);
  });
}

predjit_status predjit_group_workspace_sized(size_t problem_size, const predjit_selector* selector,
                                             predjit_solution solution, const predjit_problem* group, size_t count,
                                             uint64_t* bytes) {
  return guarded([=] {
    need(bytes, "bytes") = withProblems(problem_size, group, count, [=](Problems all) {
      return selectorOf(selector).groupWorkspace(solutionOf(solution), all);
    });
  });
}

predjit_status predjit_accepts_sized(size_t problem_size, const predjit_selector* selector, predjit_solution solution,
                                     const predjit_problem* problem, bool* accepts) {
  return guarded([=] {
    need(accepts, "accepts") = withProblems(problem_size, problem, 1, [=](Problems one) {
      return selectorOf(selector).accepts(solutionOf(solution), one[0]);
    });
  });
}

predjit_status predjit_acceptor_create(const predjit_selector* selector, predjit_solution solution,
                                       predjit_acceptor** acceptor) {
  return create(acceptor, [&] {
    const Selector& owner = selectorOf(selector);
    return predjit_acceptor{owner.acceptor(solutionOf(solution)), owner};
  });
}

void predjit_acceptor_free(predjit_acceptor* acceptor) { delete acceptor; }

predjit_status predjit_acceptor_test_sized(size_t problem_size, const predjit_acceptor* acceptor,
                                           const predjit_problem* problem, bool* accepts) {
  return guarded([=] {
    const auto test = [acceptor](Problems one) { return need(acceptor, "acceptor").acceptor(one[0]); };
    need(accepts, "accepts") = withProblems(problem_size, problem, 1, test);
  });
}

predjit_status predjit_warm_up_sized(size_t problem_size, const predjit_selector* selector, int32_t query,
                                     const predjit_problem* problems, size_t count) {
  return guarded([=] {
    if (problems == nullptr && count == 0) return selectorOf(selector).warmUp(queryOf(query));
    withProblems(problem_size, problems, count,
                 [=](Problems all) { selectorOf(selector).warmUp(queryOf(query), all); });
  });
}

int32_t predjit_pick_query(const predjit_selector* selector) {
  return selector != nullptr ? static_cast<int32_t>(selector->selector.pickQuery()) : -1;
}
