// Verifies and optimizes a module, and prints one.
#pragma once

#include <llvm/Support/Error.h>

#include <string>

namespace llvm {
class Module;
class TargetMachine;
}  // namespace llvm

namespace predjit::jit {

llvm::Error optimize(llvm::Module& module, llvm::TargetMachine& machine);
llvm::Expected<std::string> assemblyOf(llvm::Module& module, llvm::TargetMachine& machine);

}  // namespace predjit::jit
