/* pick.cpp, in C. */
#include <predjit/predjit.h>
#include <stdio.h>

int main(int argc, char** argv) {
  const predjit_device device = PREDJIT_DEVICE_INIT("gfx942", 304);
  predjit_options options = PREDJIT_OPTIONS_INIT;
  predjit_tiers tiers = PREDJIT_TIERS_INIT;
  predjit_selector* selector = NULL;
  predjit_problem problem;
  predjit_solution solution;
  options.engine = PREDJIT_ENGINE_JIT;
  if (predjit_selector_open(argv[argc - 1], &device, &options, &selector) ||
      predjit_packed_problem(PREDJIT_TRANSPOSE_T, PREDJIT_TRANSPOSE_N, 4096, 4096, 4096, PREDJIT_TYPE_HALF,
                             PREDJIT_TYPE_HALF, PREDJIT_TYPE_FLOAT, &problem) ||
      predjit_pick(selector, &problem, &solution) || predjit_selector_tiers(selector, &tiers)) {
    puts(predjit_last_error_code());
    return 2;
  }
  printf("%d %s\n", solution.index, tiers.interpreted_parts == 0 ? "native" : "interpreted");
  predjit_selector_free(selector);
  return 0;
}
