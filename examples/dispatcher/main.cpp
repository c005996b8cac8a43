// A GEMM dispatcher. A predjit selector over the example's own struct picks a kernel for each call, and every result
// is checked against a plain multiply. It exits with 1 if one differs, or if a kernel is never picked.
#include <cstdio>
#include <iterator>
#include <random>
#include <vector>

#include "kernels.hpp"
#include "predjit/any_struct.hpp"

BOOST_HANA_ADAPT_STRUCT(example::Matrix, layout, stride);
BOOST_HANA_ADAPT_STRUCT(example::Gemm, m, n, k, a, b, c, beta);

namespace example {

// Lets text name the values.
predjit::EnumType enumType(Layout /*unused*/) { return predjit::EnumType::dense("Layout", {"Plain", "Transposed"}); }

namespace {

enum KernelId : int32_t { kFourByFour, kMatrixVector, kTiled, kRowUpdates, kDotProducts, kGeneral };

struct NamedKernel {
  const char* name;
  Kernel run;
};
constexpr NamedKernel kKernels[] = {{"fourByFour", fourByFour}, {"matrixVector", matrixVector}, {"tiled", tiled},
                                    {"rowUpdates", rowUpdates}, {"dotProducts", dotProducts},   {"general", general}};

using Subject = predjit::Subject<Gemm>;
using Rows = predjit::Rows<Gemm>;

// The rows show each way to state a constraint: text, C++ operators, and a serialized tree of a type of our own.
predjit::RowSelector<Gemm> makeSelector() {
  const Subject gemm{{"TileMultiple", [](const Subject& s, const predjit::Operands& in) {
                        const std::vector<int64_t> tile = in.integers(2);
                        return s.field<&Gemm::m>() % tile[0] == 0 && s.field<&Gemm::n>() % tile[1] == 0;
                      }}};
  const auto layoutOfA = gemm.field<&Gemm::a>().field<&Matrix::layout>();
  const auto layoutOfB = gemm.field<&Gemm::b>().field<&Matrix::layout>();

  Rows plain(gemm);
  plain.add("m == 4 && n == 4 && k == 4 && a.stride == 4 && b.stride == 4 && c.stride == 4 && beta == 0", kFourByFour)
      .add("n == 1 && b.stride == 1", kMatrixVector)
      .add(predjit::TreeText{"{type: TileMultiple, value: [4, 8]}"}, kTiled);

  // A call that none of the nested rows takes falls through to the later ones. The catch-all goes last by itself.
  Rows rows(gemm);
  rows.add(true, kGeneral)
      .add(layoutOfA == Layout::Plain && layoutOfB == Layout::Plain, plain)
      .add(layoutOfA == Layout::Plain && layoutOfB == Layout::Transposed && gemm.field<&Gemm::k>() % 8 == 0,
           kDotProducts)
      .add("b.layout == Plain && n >= 8", kRowUpdates);
  return predjit::RowSelector<Gemm>(rows);
}

// A matrix of small integers, whose sums are exact in any order.
class Operand {
 public:
  Operand(std::mt19937& random, uint32_t rows, uint32_t columns, Layout layout, uint32_t padding)
      : shape{layout, (layout == Layout::Plain ? columns : rows) + padding},
        data(size_t{layout == Layout::Plain ? rows : columns} * shape.stride) {
    for (float& value : data) value = static_cast<float>(random() % 9) - 4;
  }

  float& operator()(size_t row, size_t column) {
    return data[shape.layout == Layout::Plain ? row * shape.stride + column : row + column * shape.stride];
  }

  Matrix shape;
  std::vector<float> data;
};

// Makes one call of random shape. Returns the kernel that it ran, or -1 if the result is wrong.
int32_t checkedCall(const predjit::RowSelector<Gemm>& selector, std::mt19937& random) {
  const auto oneOf = [&]<class T>(std::initializer_list<T> all) { return all.begin()[random() % all.size()]; };
  const auto size = [&] { return oneOf({1U, 4U, 4U, 4U, 7U, 16U, 33U, 48U}); };
  const auto layout = [&] { return oneOf({Layout::Plain, Layout::Plain, Layout::Transposed}); };
  const uint32_t m = size(), n = size(), k = size(), padding = oneOf({0U, 0U, 3U});
  Operand a(random, m, k, layout(), padding), b(random, k, n, layout(), padding),
      c(random, m, n, Layout::Plain, padding);
  const Gemm gemm{m, n, k, a.shape, b.shape, c.shape, oneOf({0.0F, 0.5F})};

  Operand expected = c;
  for (size_t i = 0; i < m; ++i) {
    for (size_t j = 0; j < n; ++j) {
      expected(i, j) *= gemm.beta;
      for (size_t l = 0; l < k; ++l) expected(i, j) += a(i, l) * b(l, j);
    }
  }

  const int32_t kernel = selector.pick(gemm).index;
  kKernels[kernel].run(gemm, a.data.data(), b.data.data(), c.data.data());
  if (c.data == expected.data) return kernel;
  std::fprintf(stderr, "%s is wrong for m=%u n=%u k=%u\n", kKernels[kernel].name, m, n, k);
  return -1;
}

int run() {
  constexpr int kCalls = 4000;
  const predjit::RowSelector<Gemm> selector = makeSelector();
  std::mt19937 random(1);
  int calls[std::size(kKernels)] = {};
  for (int i = 0; i < kCalls; ++i) {
    // The first calls are interpreted, and native code takes over when it is ready. This makes sure of it.
    if (i == kCalls / 2) selector.warmUp();
    const int32_t kernel = checkedCall(selector, random);
    if (kernel < 0) return 1;
    ++calls[kernel];
  }

  int status = 0;
  for (size_t i = 0; i < std::size(kKernels); ++i) {
    std::printf("%-14s%5d calls\n", kKernels[i].name, calls[i]);
    if (calls[i] == 0) status = 1;
  }
  const predjit::Status tiers = selector.status();
  std::printf("All %d results equal a plain multiply.\nServed by %s%s\n", kCalls,
              tiers.native() ? "native code" : "the interpreter: ", tiers.reason.c_str());
  return status;
}

}  // namespace
}  // namespace example

int main() try { return example::run(); } catch (const predjit::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
