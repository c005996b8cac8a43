// Prints the kernel that a library or a bundle gives for one problem, and the tier that answered.
#include <cstdio>
#include <predjit/selector.hpp>

int main(int /*argc*/, char** argv) try {
  using namespace predjit;
  const Selector selector(argv[1], {.arch = "gfx942", .cu_count = 304}, {.engine = Engine::Jit});
  const Solution solution = selector.pick(
      packedProblem(Transpose::T, Transpose::N, 4096, 4096, 4096, DataType::Half, DataType::Half, DataType::Float));
  std::printf("%d %s\n", solution.index, selector.status().native() ? "native" : "interpreted");
} catch (const predjit::Error& error) {
  std::puts(error.code().c_str());
  return 2;
}
