// What a library's conditions read besides the problem. A selector fixes all of it, so native code folds it away.
#pragma once

#include <cstdint>
#include <memory>

#include "predjit/problem.hpp"
#include "predjit/solution.hpp"

namespace predjit::frontend {

struct QueryContext {
  bool lists = false;      ///< It wants every solution that passes.
  bool type_only = false;  ///< A solution passes if it is for the problem's GEMM type.
  bool top = false;        ///< It wants a ranked list, though perhaps of one.
  bool grouped = false;

  static QueryContext of(Query query) {
    const bool grouped = query == Query::GroupTop || query == Query::GroupAllOfType;
    return {predjit::lists(query), query == Query::AllOfType || query == Query::GroupAllOfType,
            query == Query::Top || query == Query::GroupTop, grouped};
  }
};

struct DeviceContext {
  uint32_t arch = 0;        ///< See archNumber.
  bool arch_known = false;  ///< Upstream, or the library, has a name for it.
  uint32_t cu_count = 0, is_apu = 0, chip_id = 0, xcc_count = 0;
  uint32_t lds_bytes = 0, l2_bytes = 0, clock_khz = 0, memory_clock_khz = 0;
};

/// See Options. A switch that the library's release does not read keeps the value that it has here.
struct OptionContext {
  int32_t selection_method = 0, solution_index = -1;
  int32_t naive_search = 0, debug_selection = 0, grid_kd_tree = 0, grid_batch_exp = 0;
  int32_t use_mesh = 0, prediction_lib = 0, streamk5_force_mode = -1;
  int32_t streamk_fixed_grid = 0, streamk_dynamic_grid = 0, streamk_max_cus = 0, streamk_grid_multiplier = 1;
  int32_t streamk_data_parallel = 0;
};

struct Context {
  QueryContext query;
  DeviceContext device;
  OptionContext option;
};

const std::shared_ptr<const Schema>& sharedProblemSchema();
const std::shared_ptr<const Schema>& contextSchema();

}  // namespace predjit::frontend
