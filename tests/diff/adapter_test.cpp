// The adapter against stand-ins that have the members of upstream's types that it uses.
#include <gtest/gtest.h>

#include <map>

#include "predjit/upstream_adapter.hpp"
#include "tests/api/support.hpp"
#include "tests/diff/libraries.hpp"

namespace predjit::test {
namespace mock {

// Their numbers are unlike predjit's.
enum class Type { Half, Float, ComplexFloat, Count, None = Count };
enum class Scalar { Any, One, NegativeOne };
enum class Language { Source, Any, Count };
enum class Unit { VALU, Any, Count };
enum class Goal { Auto, DeviceEfficiency, Count };
enum class Function { None, DGelu, Hipblaslt_all, Count };
enum class Search { DEFAULT, GEMM_TYPE_ONLY, HARDWARE_ONLY };

struct Tensor {
  Type type = Type::Half;
  std::vector<size_t> extents{};
  [[nodiscard]] Type dataType() const { return type; }
  [[nodiscard]] const std::vector<size_t>& sizes() const { return extents; }
};

#define FIELD(type, name, ...) \
  type name##_ = __VA_ARGS__;  \
  [[nodiscard]] const auto& name() const { return name##_; }
#define FLAG(name) FIELD(bool, name, false)

// clang-format off
struct Gemm {
  FIELD(std::string, aNames, "ilk") FIELD(std::string, bNames, "ljk")
  FIELD(Tensor, a, {}) FIELD(Tensor, b, {}) FIELD(Tensor, c, {}) FIELD(Tensor, d, {})
  FIELD(std::vector<size_t>, problemSizes, {64, 64, 1, 64})
  FIELD(std::vector<size_t>, problemStrides, {1, 64, 1, 1, 64, 1, 1, 64, 1, 1, 64, 1})
  FIELD(Type, betaType, Type::Float) FIELD(Type, f32XdlMathOp, Type::Float)
  FIELD(Language, kernelLanguage, Language::Any) FIELD(Goal, performanceMetric, Goal::DeviceEfficiency)
  FIELD(bool, highPrecisionAccumulate, true) FIELD(size_t, workspaceSize, 0) FIELD(double, beta, 0)
  FIELD(Scalar, alphaRestriction, Scalar::One)
  FLAG(stridedBatched) FLAG(deterministicMode) FLAG(cEqualsD) FLAG(getPersistentKernelEligibility)
};
struct Classic : Gemm {
  FIELD(std::vector<int>, aOps, {}) FIELD(std::vector<int>, bOps, {}) FIELD(Unit, arithmeticUnit, Unit::Any)
  FLAG(stochasticRounding) FLAG(fp16AltImpl) FLAG(fp16AltImplRound)
};
struct Parameters {
  FIELD(Function, activationEnum, Function::None) FIELD(int, factorDim, 0) FIELD(int, gsu, 0) FLAG(fallbackStatus)
};
struct Lite : Gemm {
  enum { E };
  FIELD(Type, computeInputType, Type::Half) FIELD(Type, activationComputeType, Type::Float)
  FIELD(int, groupedGemmCount, 1) FIELD(size_t, workspaceSizeGroupedGemm, 0) FIELD(int, sparse, 0)
  FIELD(int, useBias, 0) FIELD(int, biasSrc, 3) FIELD(Tensor, bias, {}) FIELD(std::vector<Tensor>, tensors, {{}})
  FIELD(std::string, useScaleAB, "") FIELD(int, useScaleAlphaVec, 0) FIELD(Function, activationType, Function::None)
  FIELD(Parameters, getParams, {})
  FLAG(groupedGemm) FLAG(getUseDeviceUserArguments) FLAG(swizzleTensorA) FLAG(swizzleTensorB) FLAG(outputAmaxD)
  FLAG(useGradient) FLAG(useE) FLAG(useScaleCD) FLAG(activationNoGuard)
};
// clang-format on

struct Hardware {};
struct Gpu : Hardware {
  int processor = 942, computeUnitCount = 304;
  static std::string toString(int number) { return "gfx" + std::to_string(number); }
};

struct Record {
  std::string kernelName, codeObjectFilename{};
};
using Kernel = std::shared_ptr<Record>;
using Set = std::set<Kernel>;
using Ranked = std::vector<Kernel>;
using Group = std::vector<Lite>;

// As they stand they are also upstream's own tree, which answers everything with this.
const Kernel kOriginal = std::make_shared<Record>("original");

template <class Theirs>
struct Tree {
  virtual ~Tree() = default;
  virtual std::string type() const { return "mock"; }
  virtual std::string description() const { return "mock"; }
  virtual Kernel findBestSolution(const Theirs&, const Hardware&, double*) const { return kOriginal; }
};
struct ClassicTree : Tree<Classic> {
  virtual Set findAllSolutions(const Classic&, const Hardware&) const { return {kOriginal}; }
  virtual Set findAllSolutionsMatchingType(const Classic&, const Hardware&) const { return {kOriginal}; }
};
struct LiteTree : Tree<Lite> {
  using Tree::findBestSolution;
  virtual Kernel findBestSolution(const Group&, const Hardware&, double*) const { return kOriginal; }
  virtual Kernel getSolutionByIndex(const Lite&, const Hardware&, int) const { return kOriginal; }
  virtual Set findAllSolutions(const Lite&, const Hardware&, Search) const { return {kOriginal}; }
  virtual Set findAllSolutionsGroupedGemm(const Group&, const Hardware&, Search) const { return {kOriginal}; }
  virtual Ranked findTopSolutions(const Lite&, const Hardware&, int) const { return {kOriginal}; }
  virtual Ranked findTopSolutionsGroupedGemm(const Group&, const Hardware&, int) const { return {kOriginal}; }
};

template <class Interface>
struct Master {
  std::shared_ptr<Interface> library = std::make_shared<Interface>();
  std::map<int, Kernel> solutions;
  std::mutex solutionsGuard;
};

struct Placeholder {
  std::map<int, Kernel>* masterSolutions = nullptr;
  std::mutex* solutionsGuard = nullptr;
  std::string filePrefix, suffix, libraryDirectory;
  static inline int loads = 0;

  void loadPlaceholderLibrary() const {
    ++loads;
    const Library child = Library::open(libraryDirectory + '/' + filePrefix + suffix);
    for (int index = 0; child.find(index); ++index) {
      masterSolutions->emplace(index, std::make_shared<Record>(child.info(child.find(index)).name));
    }
  }
  [[nodiscard]] std::string getCodeObjectFileName() const { return filePrefix + ".co"; }
  [[nodiscard]] std::string getCodeObjectFileName(const Hardware&, const Record&) const {
    return filePrefix + ".hsaco";
  }
};

}  // namespace mock

namespace {

class Adapter : public testing::Test {
 protected:
  template <class Master>
  void install(Master& master, Dialect dialect, const Options& options = {.engine = Engine::Interpreter}) {
    const std::string path =
        writeLibrary(folder, dialect, {{0, "small", 64}, {1, "deep", 1024, kNeedsK128}, {2, "narrow", 64, "", 80}});
    upstream::install<mock::Placeholder, mock::Gpu>(master, path, Library::open(path), options);
    mock::Placeholder::loads = 0;
  }
  Scratch folder;
  mock::Gpu gpu;
};

TEST_F(Adapter, ConvertsAClassicProblem) {
  mock::Classic theirs;
  theirs.aNames_ = "lik";
  theirs.bNames_ = "jlk";
  theirs.bOps_ = {1};
  theirs.b_.type = mock::Type::ComplexFloat;
  theirs.problemSizes_ = {2, 3, 4, 5};
  theirs.problemStrides_ = {1, 10, 11, 1, 20, 21, 1, 30, 31, 1, 40, 41};
  theirs.alphaRestriction_ = mock::Scalar::NegativeOne;
  theirs.arithmeticUnit_ = mock::Unit::VALU;
  const Problem p = upstream::problemFrom(theirs);
  EXPECT_EQ(std::pair(p.trans_a, p.trans_b), std::pair(Transpose::T, Transpose::C));
  EXPECT_EQ(std::pair(p.a_type, p.b_type), std::pair(DataType::Half, DataType::ComplexFloat));
  EXPECT_EQ((std::array{p.m, p.n, p.batch, p.k, p.lda, p.stride_b, p.ldc, p.stride_d}),
            (std::array<uint64_t, 8>{2, 3, 4, 5, 10, 21, 30, 41}));
  EXPECT_EQ(p.alpha, -1);
  EXPECT_EQ(p.arithmetic_unit, ArithmeticUnit::VALU);
  EXPECT_EQ(p.kernel_language, KernelLanguage::Any);
}

TEST_F(Adapter, ConvertsAnEpilogue) {
  mock::Lite theirs;
  theirs.useBias_ = theirs.biasSrc_ = 1;
  theirs.bias_ = {mock::Type::Float, {48}};
  theirs.useScaleAB_ = "Vector";
  theirs.activationType_ = mock::Function::Hipblaslt_all;
  theirs.getParams_ = {mock::Function::DGelu, 0, 4, true};
  Problem p;
  EXPECT_EQ(allocationsIn([&] { p = upstream::problemFrom(theirs); }), 0U);
  EXPECT_EQ(std::tuple(p.bias_type, p.bias_src, p.bias_length), std::tuple(DataType::Float, BiasSource::B, 48U));
  EXPECT_EQ(std::pair(p.activation_type, p.activation_enum), std::pair(Activation::Hipblaslt_all, Activation::Dgelu));
  EXPECT_EQ(std::tuple(p.use_scale_ab, p.gsu, p.cu_fallback), std::tuple(ScaleMode::Vector, 4, true));
}

TEST_F(Adapter, AnswersWithUpstreamsOwnObjects) {
  mock::Master<mock::ClassicTree> master;
  install(master, Dialect::Rocblas);
  const mock::Classic problem;
  const mock::Kernel best = master.library->findBestSolution(problem, gpu, nullptr);
  EXPECT_EQ(best, master.solutions.at(0));
  EXPECT_EQ(best->codeObjectFilename, "Child.hsaco");
  EXPECT_EQ(allocationsIn([&] { master.library->findBestSolution(problem, gpu, nullptr); }), 0U);
  EXPECT_EQ(master.library->findAllSolutions(problem, gpu), mock::Set{best});
  gpu.computeUnitCount = 80;
  EXPECT_EQ(master.library->findBestSolution(problem, gpu, nullptr)->kernelName, "narrow");
  gpu.processor = 0;
  EXPECT_EQ(master.library->findBestSolution(problem, gpu, nullptr), nullptr);
  EXPECT_EQ(mock::Placeholder::loads, 1);
}

TEST_F(Adapter, AnswersEachQueryOfTensileLite) {
  mock::Master<mock::LiteTree> master;
  install(master, Dialect::Hipblaslt);
  const mock::Lite problem;
  const mock::Ranked top = master.library->findTopSolutions(problem, gpu, 100);
  EXPECT_EQ(top, mock::Ranked{master.solutions.at(0)});
  EXPECT_EQ(top[0]->codeObjectFilename, "Child.co");
  EXPECT_EQ(master.library->findTopSolutions(problem, gpu, 0), mock::Ranked{});
  EXPECT_EQ(master.library->findTopSolutionsGroupedGemm({problem, problem}, gpu, 1), top);
  EXPECT_EQ(master.library->findAllSolutions(problem, gpu, mock::Search::DEFAULT).size(), 1U);
  EXPECT_EQ(master.library->findAllSolutions(problem, gpu, mock::Search::GEMM_TYPE_ONLY).size(), 2U);
}

TEST_F(Adapter, LeavesOtherQuestionsToUpstream) {
  mock::Master<mock::LiteTree> master;
  install(master, Dialect::Hipblaslt);
  mock::Lite problem;
  double fitness = 0;
  EXPECT_EQ(master.library->findBestSolution(problem, gpu, &fitness), mock::kOriginal);
  EXPECT_EQ(master.library->findAllSolutions(problem, gpu, mock::Search::HARDWARE_ONLY), mock::Set{mock::kOriginal});
  problem.aNames_ = "ilkm";
  EXPECT_EQ(master.library->findTopSolutions(problem, gpu, 1), mock::Ranked{mock::kOriginal});
}

TEST_F(Adapter, RefusesAnotherBuildOrDialect) {
  mock::Master<mock::ClassicTree> master;
  EXPECT_THROW(install(master, Dialect::Hipblaslt), Error);
  install(master, Dialect::Rocblas);
  master.solutions[0] = std::make_shared<mock::Record>("of another build");
  EXPECT_THROW(master.library->findBestSolution({}, gpu, nullptr), Error);
}

}  // namespace
}  // namespace predjit::test
