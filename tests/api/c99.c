/* The C API, from C99. Usage: api_c99 EXAMPLE_LIBRARY native|interpreted */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "predjit/predjit.h"

static void check(bool holds, const char* text, int line) {
  if (holds) return;
  fprintf(stderr, "%s:%d: failed: %s\nlast error: %s\n", __FILE__, line, text, predjit_last_error());
  exit(1);
}
#define CHECK(condition) check(condition, #condition, __LINE__)
#define OK(call) CHECK((call) == PREDJIT_OK)
#define FAILS(call, status, code) CHECK((call) == (status) && equal(predjit_last_error_code(), code))
#define REFUSED(call) FAILS(call, PREDJIT_BAD_ARGUMENT, "bad-argument")

static bool equal(const char* a, const char* b) { return strcmp(a, b) == 0; }

static const predjit_device kDevice = PREDJIT_DEVICE_INIT("gfx942", 304);
static const char* libraryPath;
static predjit_options options = PREDJIT_OPTIONS_INIT;
static bool native;

static void checkTiers(const predjit_tiers* tiers) {
  CHECK((tiers->native_parts > 0) == native && (tiers->interpreted_parts == 0) == native);
  CHECK((tiers->reason[0] == '\0') == native);
}

static predjit_gemm_arguments halves(uint64_t m, uint64_t n, uint64_t k) {
  predjit_gemm_arguments gemm = PREDJIT_GEMM_ARGUMENTS_INIT;
  gemm.trans_a = PREDJIT_TRANSPOSE_T;
  gemm.a_type = gemm.b_type = gemm.c_type = gemm.d_type = PREDJIT_TYPE_HALF;
  gemm.m = gemm.ldc = gemm.ldd = m;
  gemm.n = n;
  gemm.k = gemm.lda = gemm.ldb = k;
  return gemm;
}

static predjit_problem biased(uint64_t m, uint64_t n, uint64_t k) {
  const predjit_gemm_arguments gemm = halves(m, n, k);
  predjit_hipblaslt_arguments arguments = PREDJIT_HIPBLASLT_ARGUMENTS_INIT;
  predjit_problem problem;
  arguments.compute_type = PREDJIT_TYPE_FLOAT;
  arguments.bias = true;
  OK(predjit_hipblaslt_problem(&gemm, &arguments, &problem));
  return problem;
}

static void testBlas(void) {
  predjit_gemm_arguments gemm = halves(64, 32, 16);
  predjit_rocblas_arguments arguments = PREDJIT_ROCBLAS_ARGUMENTS_INIT;
  predjit_problem problem = biased(64, 32, 16);
  uint64_t bytes = 0;
  CHECK(problem.use_bias == 1 && problem.bias_src == PREDJIT_BIAS_D && problem.beta == 1 && problem.k == 16);

  arguments.compute_type = PREDJIT_TYPE_FLOAT;
  arguments.atomics_allowed = false;
  OK(predjit_rocblas_problem(&gemm, &arguments, &problem));
  CHECK(problem.high_precision_accumulate && problem.deterministic_mode && problem.beta == 0 && problem.n == 32);
  OK(predjit_rocblas_default_workspace("gfx942", &bytes));
  CHECK(bytes > 0);
  gemm.a_type = 200;
  REFUSED(predjit_rocblas_problem(&gemm, &arguments, &problem));
}

static void testLibrary(void) {
  predjit_library* library = NULL;
  predjit_library_info about = PREDJIT_LIBRARY_INFO_INIT;
  predjit_solution_info info = PREDJIT_SOLUTION_INFO_INIT;
  predjit_solution solution;
  predjit_value* record = NULL;
  const predjit_value* sizes;
  const char* name = NULL;
  char* json = NULL;
  int64_t number = 0;

  FAILS(predjit_library_open("/nonexistent", NULL, &library), PREDJIT_BAD_INPUT, "unreadable-file");
  CHECK(library == NULL && strstr(predjit_last_error(), "/nonexistent") != NULL);
  OK(predjit_library_open(libraryPath, NULL, &library));
  OK(predjit_library_load_all(library));
  OK(predjit_library_describe(library, &about));
  CHECK(about.is_tensilelite && about.architecture_count == 1 && equal(about.architectures[0], "gfx942"));

  OK(predjit_library_find(library, 2, &solution));
  OK(predjit_solution_describe(library, solution, &info));
  CHECK(equal(info.file, "TensileLibrary_HH_Bias_TN_gfx942"));
  OK(predjit_solution_record(library, solution, &record));
  OK(predjit_value_string(predjit_value_find(record, "kernelName"), &name));
  CHECK(equal(name, info.kernel_name));
  sizes = predjit_value_find(record, "sizeMapping");
  CHECK(predjit_value_count(sizes) == 4 && equal(predjit_value_key(sizes, 1), "depthU"));
  OK(predjit_value_int(predjit_value_at(predjit_value_find(sizes, "macroTile"), 1), &number));
  CHECK(number == 16);
  OK(predjit_value_json(predjit_value_at(sizes, 1), &json));
  CHECK(equal(json, "128"));
  CHECK(predjit_value_int(predjit_value_at(predjit_value_find(sizes, "missing"), 0), &number) == PREDJIT_BAD_INPUT);
  predjit_string_free(json);
  predjit_value_free(record);

  OK(predjit_library_find(library, 77, &solution));
  CHECK(solution.index == -1);
  FAILS(predjit_solution_describe(library, solution, &info), PREDJIT_BAD_INPUT, "unknown-solution");
  predjit_library_free(library);
}

static void testSelector(void) {
  const predjit_problem problems[] = {biased(4096, 4096, 4096), biased(100, 16, 7)};
  predjit_library* library = NULL;
  predjit_selector* selector = NULL;
  predjit_acceptor* acceptor = NULL;
  predjit_tiers tiers = PREDJIT_TIERS_INIT;
  predjit_solution out[16], first;
  size_t found = 0;
  uint64_t bytes = 1;
  bool accepts = false;

  OK(predjit_library_open(libraryPath, NULL, &library));
  OK(predjit_selector_create(library, &kDevice, &options, &selector));
  predjit_library_free(library);
  OK(predjit_warm_up(selector, predjit_pick_query(selector), problems, 2));
  OK(predjit_selector_tiers(selector, &tiers));
  checkTiers(&tiers);

  OK(predjit_pick(selector, problems, &first));
  OK(predjit_pick_many(selector, problems, 2, out));
  CHECK(first.index == 0 && out[0].index == 0 && out[1].index == 3);
  OK(predjit_select(selector, PREDJIT_QUERY_BEST, problems, 1, out, 16, &found));
  CHECK(found == 1 && out[0].index == 0);
  FAILS(predjit_select(selector, PREDJIT_QUERY_ALL, problems, 1, out, 2, &found), PREDJIT_NO_ROOM, "no-room");
  CHECK(found <= 16);
  OK(predjit_select(selector, PREDJIT_QUERY_ALL, problems, 1, out, found, &found));
  CHECK(found == 3 && out[0].index == 0 && out[1].index == 1 && out[2].index == 3);
  OK(predjit_select(selector, PREDJIT_QUERY_GROUP_TOP, problems, 2, out, 1, &found));
  CHECK(found == 1 && out[0].index == 3); /* The only one that takes the second member too. */
  OK(predjit_group_workspace(selector, out[0], problems, 2, &bytes));
  CHECK(bytes == 0);
  REFUSED(predjit_select(selector, PREDJIT_QUERY_ACCEPTS, problems, 1, out, 16, &found));
  REFUSED(predjit_select(selector, 256, problems, 1, out, 16, &found));
  REFUSED(predjit_select(selector, PREDJIT_QUERY_TOP, problems, 1, NULL, 16, &found));
  REFUSED(predjit_pick(selector, NULL, out));
  REFUSED(predjit_pick(NULL, problems, out));

  OK(predjit_accepts(selector, first, problems, &accepts));
  CHECK(accepts);
  OK(predjit_acceptor_create(selector, first, &acceptor));
  predjit_selector_free(selector);
  OK(predjit_acceptor_test(acceptor, problems + 1, &accepts));
  CHECK(!accepts);
  predjit_acceptor_free(acceptor);
}

/* As a program would call that was compiled with the headers of another release. */
static void testGrowth(void) {
  enum { kOldSize = offsetof(predjit_problem, inc_a), kWords = kOldSize / sizeof(uint64_t) };
  const predjit_problem problems[] = {biased(4096, 4096, 4096), biased(100, 16, 7)};
  uint64_t old[2][kWords];
  struct {
    predjit_device known;
    uint64_t added;
  } newer = {PREDJIT_DEVICE_INIT("gfx942", 304), 0};
  predjit_device older = kDevice;
  predjit_tiers tiers = PREDJIT_TIERS_INIT;
  predjit_selector* selector = NULL;
  predjit_subject* gemm = NULL;
  predjit_function* function = NULL;
  predjit_solution out[2];
  uint64_t values[2];

  newer.known.struct_size = sizeof newer;
  OK(predjit_selector_open(libraryPath, &newer.known, &options, &selector));
  predjit_selector_free(selector);
  newer.added = 1;
  REFUSED(predjit_selector_open(libraryPath, &newer.known, &options, &selector));
  older.struct_size = 0;
  REFUSED(predjit_selector_open(libraryPath, &older, &options, &selector));
  older.struct_size = offsetof(predjit_device, chip_id);
  OK(predjit_selector_open(libraryPath, &older, &options, &selector));

  memcpy(old[0], problems, kOldSize);
  memcpy(old[1], problems + 1, kOldSize);
  OK(predjit_pick_many_sized(kOldSize, selector, (const predjit_problem*)old, 2, out));
  CHECK(out[0].index == 0 && out[1].index == 3);
  REFUSED(predjit_pick_sized(sizeof(predjit_problem) + 8, selector, problems, out));
  tiers.struct_size = offsetof(predjit_tiers, reason);
  tiers.reason[0] = '!';
  OK(predjit_selector_tiers(selector, &tiers));
  CHECK(tiers.reason[0] == '!' && tiers.native_parts + tiers.interpreted_parts > 0);
  predjit_selector_free(selector);

  OK(predjit_subject_gemm_sized(kOldSize, "tensilelite", &kDevice, NULL, &gemm));
  OK(predjit_compile(gemm, PREDJIT_EXPRESSION, "m + inc_d + device.cu_count", PREDJIT_U64, &options, &function));
  OK(predjit_evaluate(function, old, 2, values));
  CHECK(values[0] == 4096 + 1 + 304 && values[1] == 100 + 1 + 304);
  predjit_function_free(function);
  predjit_subject_free(gemm);
}

static void testSwitches(void) {
  predjit_switch method = {"TENSILE_SOLUTION_SELECTION_METHOD", 2};
  predjit_options switched = options;
  predjit_subject* gemm = NULL;
  predjit_function* function = NULL;
  const predjit_problem problem = biased(8, 8, 8);
  switched.switches = &method;
  switched.switch_count = 1;
  OK(predjit_subject_gemm("tensilelite", NULL, &switched, &gemm));
  OK(predjit_compile(gemm, PREDJIT_EXPRESSION, "option.selection_method == 2 && m == 8", PREDJIT_BOOL, &options,
                     &function));
  CHECK(predjit_holds(function, &problem));
  predjit_function_free(function);
  predjit_subject_free(gemm);
  method.variable = "TENSILE_NO_SUCH_THING";
  REFUSED(predjit_subject_gemm("tensilelite", NULL, &switched, &gemm));
}

typedef struct {
  int8_t format;
  struct {
    uint16_t size[2];
  } tile;
  float alpha;
} Call;
static const Call kCalls[] = {{-1, {{8, 12}}, 0.5F}, {1, {{3, 16}}, 2}, {1, {{5, 5}}, 0}};

/* The padding makes the text outgrow the first buffer. */
static int sizeMultiple(void* padding, const predjit_value* index, const predjit_value* value, char* text,
                        size_t capacity) {
  uint64_t dimension, divisor;
  if (predjit_value_unsigned(index, &dimension) != PREDJIT_OK ||
      predjit_value_unsigned(value, &divisor) != PREDJIT_OK) {
    snprintf(text, capacity, "it needs two numbers");
    return -1;
  }
  return snprintf(text, capacity, "%*s tile.size[%" PRIu64 "] %% %" PRIu64 " == 0", *(int*)padding, "", dimension,
                  divisor);
}

static predjit_subject* callSubject(void) {
  static int padding = 1000;
  const predjit_enumerator formats[] = {{"Unknown", -1}, {"Nhwc", 1}};
  predjit_schema* schema = NULL;
  predjit_subject* subject = NULL;
  OK(predjit_schema_create(sizeof(Call), &schema));
  OK(predjit_schema_add_enum(schema, PREDJIT_MEMBER(Call, format), PREDJIT_I8, "Format", formats, 2));
  OK(predjit_schema_add(schema, PREDJIT_MEMBER(Call, tile.size[0]), PREDJIT_U16));
  OK(predjit_schema_add(schema, PREDJIT_MEMBER(Call, tile.size[1]), PREDJIT_U16));
  FAILS(predjit_schema_add(schema, PREDJIT_MEMBER(Call, alpha), PREDJIT_F64), PREDJIT_BAD_INPUT, "bad-schema");
  OK(predjit_schema_add(schema, PREDJIT_MEMBER(Call, alpha), PREDJIT_F32));
  FAILS(predjit_schema_add(schema, "beyond", sizeof(Call), 1, PREDJIT_U8), PREDJIT_BAD_INPUT, "bad-schema");
  OK(predjit_subject_create(schema, &subject));
  predjit_schema_free(schema);
  OK(predjit_subject_define(subject, "SizeMultiple", sizeMultiple, &padding));
  return subject;
}

static void testFunctions(void) {
  predjit_subject* subject = callSubject();
  predjit_function *predicate = NULL, *property = NULL;
  predjit_tiers tiers = PREDJIT_TIERS_INIT;
  bool verdicts[3];
  float values[3];

  FAILS(predjit_compile(subject, PREDJIT_TREE, "{type: SizeMultiple}", PREDJIT_BOOL, NULL, &predicate),
        PREDJIT_BAD_INPUT, "bad-operand");
  CHECK(strstr(predjit_last_error(), "<tree>:1:1: error[bad-operand]: SizeMultiple: it needs two numbers") != NULL);
  FAILS(predjit_compile(subject, PREDJIT_EXPRESSION, "alpha", PREDJIT_BOOL, NULL, &predicate), PREDJIT_BAD_INPUT,
        "type-mismatch");
  REFUSED(predjit_compile(subject, PREDJIT_EXPRESSION, "format", PREDJIT_I8, NULL, &predicate));
  OK(predjit_compile(subject, PREDJIT_TREE, "{\"type\": \"SizeMultiple\", \"index\": 1, \"value\": 4}", PREDJIT_BOOL,
                     &options, &predicate));
  OK(predjit_compile(subject, PREDJIT_EXPRESSION, "select(format == Unknown, alpha, alpha * 3)", PREDJIT_F32, &options,
                     &property));
  predjit_subject_free(subject);

  CHECK(predjit_holds(predicate, kCalls) && !predjit_holds(predicate, kCalls + 2));
  OK(predjit_evaluate(predicate, kCalls, 3, verdicts));
  OK(predjit_evaluate(property, kCalls, 3, values));
  OK(predjit_evaluate(property, NULL, 0, NULL));
  CHECK(verdicts[0] && verdicts[1] && !verdicts[2] && values[0] == 0.5F && values[1] == 6 && values[2] == 0);
  OK(predjit_function_tiers(predicate, &tiers));
  checkTiers(&tiers);
  predjit_function_free(predicate);
  predjit_function_free(property);
}

static void testRows(void) {
  predjit_subject* subject = callSubject();
  predjit_rows *rows = NULL, *nested = NULL, *other = NULL;
  predjit_row_selector* selector = NULL;
  predjit_tiers tiers = PREDJIT_TIERS_INIT;
  predjit_solution out[3];
  size_t found = 0;
  char* text = NULL;

  OK(predjit_rows_create(subject, &rows));
  OK(predjit_rows_create(subject, &nested));
  OK(predjit_rows_create(subject, &other));
  predjit_subject_free(subject);
  OK(predjit_rows_add(rows, PREDJIT_TREE, "{type: TruePred}", 0));
  OK(predjit_rows_add(nested, PREDJIT_TREE, "{type: SizeMultiple, index: 1, value: 4}", 7));
  OK(predjit_rows_add_nested(other, PREDJIT_EXPRESSION, "format == Nhwc", nested));
  OK(predjit_rows_merge(rows, other));
  OK(predjit_rows_text(rows, &text));
  CHECK(strstr(text, "-> solution 7") != NULL);
  predjit_string_free(text);
  OK(predjit_row_selector_create(rows, &options, &selector));
  predjit_rows_free(rows);
  predjit_rows_free(nested);
  predjit_rows_free(other);

  OK(predjit_row_warm_up(selector, PREDJIT_QUERY_BEST));
  OK(predjit_row_selector_tiers(selector, &tiers));
  checkTiers(&tiers);
  OK(predjit_row_pick_many(selector, kCalls, 3, out));
  CHECK(out[0].index == 0 && out[1].index == 7 && out[2].index == 0);
  OK(predjit_row_pick(selector, kCalls + 1, out));
  CHECK(out[0].index == 7);
  OK(predjit_row_select(selector, PREDJIT_QUERY_TOP, kCalls + 1, out, 3, &found));
  CHECK(found == 2 && out[0].index == 7 && out[1].index == 0);
  FAILS(predjit_row_select(selector, PREDJIT_QUERY_ALL, kCalls + 1, out, 1, &found), PREDJIT_NO_ROOM, "no-room");
  REFUSED(predjit_row_warm_up(selector, PREDJIT_QUERY_GROUP_TOP));
  predjit_row_selector_free(selector);
}

static bool countFiles(void* user, uint32_t done, uint32_t total) {
  uint32_t* allowed = user;
  return done <= total && (*allowed)-- != 0;
}

static void testBundle(const char* path, bool hasCode) {
  const predjit_device anyArch = PREDJIT_DEVICE_INIT(NULL, 304), smaller = PREDJIT_DEVICE_INIT("gfx942", 80);
  const predjit_problem problem = biased(4096, 4096, 4096);
  const int32_t noIsa = 9;
  uint32_t allowed = 100;
  predjit_bundle_options compiling = PREDJIT_BUNDLE_OPTIONS_INIT;
  predjit_bundle_info info = PREDJIT_BUNDLE_INFO_INIT;
  predjit_selector* selector;
  predjit_library* sources;
  predjit_solution solution;
  bool stale = true;

  OK(predjit_bundle_compile(libraryPath, path, NULL));
  compiling.device = &anyArch;
  compiling.progress = countFiles;
  compiling.user = &allowed;
  OK(predjit_bundle_compile(libraryPath, path, &compiling));
  CHECK(allowed == 96);
  allowed = 1;
  compiling.device = &smaller;
  FAILS(predjit_bundle_compile(libraryPath, path, &compiling), PREDJIT_BAD_INPUT, "cancelled");
  compiling.isa = &noIsa;
  REFUSED(predjit_bundle_compile(libraryPath, path, &compiling));
  REFUSED(predjit_bundle_compile(libraryPath, NULL, NULL));

  OK(predjit_bundle_verify(path));
  OK(predjit_bundle_inspect(path, &info));
  CHECK(info.format_version == 1 && info.files == 3 && equal(info.arch, "") && info.cu_count == 304);
  CHECK(equal(info.release, predjit_version()) && strlen(info.source_digest) == 32 && info.has_current_code == hasCode);
  FAILS(predjit_bundle_inspect("README.md", &info), PREDJIT_BAD_INPUT, "not-a-bundle");
  OK(predjit_library_open(libraryPath, NULL, &sources));
  OK(predjit_bundle_is_stale(path, sources, &stale));
  CHECK(!stale);
  predjit_library_free(sources);

  FAILS(predjit_selector_open(path, &smaller, NULL, &selector), PREDJIT_BAD_INPUT, "wrong-device");
  OK(predjit_selector_open(path, &kDevice, NULL, &selector));
  OK(predjit_pick(selector, &problem, &solution));
  CHECK(solution.index == 0);
  predjit_selector_free(selector);
  CHECK(remove(path) == 0);
}

int main(int argc, char** argv) {
  CHECK(argc == 3 && equal(predjit_last_error(), "") && predjit_version()[0] != '\0');
  libraryPath = argv[1];
  testBlas();
  testLibrary();
  char bundle[4096];
  snprintf(bundle, sizeof bundle, "%s.bundle", argv[0]);
  testBundle(bundle, equal(argv[2], "native"));
  for (options.engine = PREDJIT_ENGINE_JIT; options.engine <= PREDJIT_ENGINE_INTERPRETER; ++options.engine) {
    native = options.engine == PREDJIT_ENGINE_JIT && equal(argv[2], "native");
    testSelector();
    testGrowth();
    testSwitches();
    testFunctions();
    testRows();
  }
  return 0;
}
