// The module's entry point: compiles and links a program with ORC and JITLink.
//
// The linked code is copied out and ORC's memory released at once. So code outlives nothing of LLVM's, is freed
// without it even in a forked child, and reaches memory by the same way as a bundle's.
#include <llvm/ExecutionEngine/JITLink/JITLink.h>
#include <llvm/ExecutionEngine/Orc/DebugObjectManagerPlugin.h>
#include <llvm/ExecutionEngine/Orc/EPCDebugObjectRegistrar.h>
#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h>
#include <llvm/ExecutionEngine/Orc/TargetProcess/JITLoaderGDB.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/TargetParser/Host.h>

#include "jit/emitter.hpp"
#include "jit/optimizer.hpp"

namespace predjit::jit {
namespace {

namespace orc = llvm::orc;
namespace link = llvm::jitlink;

constexpr orc::MemProt kReadExecute = llvm::BitmaskEnumDetail::operator|(orc::MemProt::Read, orc::MemProt::Exec);

// Makes the link one segment, and copies it when its references are resolved.
class ImageCopier : public orc::ObjectLinkingLayer::Plugin {
 public:
  explicit ImageCopier(orc::MemProt protection) : protection_(protection) {}

  void modifyPassConfig(orc::MaterializationResponsibility& /*work*/, link::LinkGraph& /*graph*/,
                        link::PassConfiguration& passes) override {
    passes.PostPrunePasses.emplace_back([this](link::LinkGraph& graph) {
      for (link::Section& section : graph.sections()) section.setMemProt(protection_);
      return llvm::Error::success();
    });
    passes.PostFixupPasses.emplace_back([this](link::LinkGraph& graph) {
      base = ~uint64_t{0};
      bytes.clear();
      for (const link::Block* block : graph.blocks()) base = std::min(base, block->getAddress().getValue());
      for (const link::Block* block : graph.blocks()) {
        const size_t offset = block->getAddress().getValue() - base;
        bytes.resize(std::max(bytes.size(), offset + block->getSize()));
        if (!block->isZeroFill()) llvm::copy(block->getContent(), bytes.data() + offset);
      }
      return llvm::Error::success();
    });
  }
  llvm::Error notifyFailed(orc::MaterializationResponsibility& /*work*/) override { return llvm::Error::success(); }
  llvm::Error notifyRemovingResources(orc::JITDylib& /*library*/, orc::ResourceKey /*key*/) override {
    return llvm::Error::success();
  }
  void notifyTransferringResources(orc::JITDylib& /*library*/, orc::ResourceKey /*to*/,
                                   orc::ResourceKey /*from*/) override {}

  uint64_t base = 0;
  std::string bytes;

 private:
  orc::MemProt protection_;
};

class Engine {
 public:
  /// Each of the two is made on first use, and never destroyed: ORC aborts if that happens at exit.
  static llvm::Expected<Engine&> get(bool debuggable) {
    static Engine* engines[2] = {};
    Engine*& engine = engines[debuggable ? 1 : 0];
    if (engine == nullptr) {
      auto made = std::make_unique<Engine>();
      if (llvm::Error error = made->start(debuggable)) return error;
      engine = made.release();
    }
    return *engine;
  }

  llvm::Error compile(const Program& program, Cpu cpu, Output output, Result& result) {
    auto context = std::make_unique<llvm::LLVMContext>();
    auto module = std::make_unique<llvm::Module>("predjit", *context);
    module->setDataLayout(jit_->getDataLayout());
    module->setTargetTriple(jit_->getTargetTriple().str());
    emitProgram(program, cpu, *module);
    if (llvm::Error error = optimize(*module, *machine_)) return error;
    if (output == Output::Assembly) return assemblyOf(*module, *machine_).moveInto(result.bytes);
    if (output == Output::LlvmIr) {
      llvm::raw_string_ostream(result.bytes) << *module;
      return llvm::Error::success();
    }

    orc::ExecutionSession& session = jit_->getExecutionSession();
    orc::JITDylib& library = session.createBareJITDylib(std::to_string(++compiles_));
    llvm::Error error = link(program, library, {std::move(module), std::move(context)}, result);
    if (output == Output::Debuggable && !error) {
      result.address = orc::ExecutorAddr(copier_->base).toPtr<const void*>();
      return error;
    }
    error = llvm::joinErrors(std::move(error), session.removeJITDylib(library));
    session.getSymbolStringPool()->clearDeadEntries();
    return error;
  }

 private:
  llvm::Error start(bool debuggable) {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
    orc::JITTargetMachineBuilder target{llvm::Triple(llvm::sys::getProcessTriple())};
    target.setRelocationModel(llvm::Reloc::PIC_)
        .setCodeModel(llvm::CodeModel::Small)
        .setCodeGenOptLevel(llvm::CodeGenOptLevel::Less);
    target.getOptions().AllowFPOpFusion = llvm::FPOpFusion::Strict;
    if (llvm::Error error = target.createTargetMachine().moveInto(machine_)) return error;

    copier_ = std::make_shared<ImageCopier>(debuggable ? kReadExecute : orc::MemProt::Read);
    const auto makeLinker = [&](orc::ExecutionSession& session, const llvm::Triple& /*triple*/) {
      // The default reporter prints.
      session.setErrorReporter([this](llvm::Error error) { reported_ = llvm::toString(std::move(error)); });
      auto linker = std::make_unique<orc::ObjectLinkingLayer>(session);
      linker->addPlugin(copier_);
      if (debuggable) {
        auto registrar = std::make_unique<orc::EPCDebugObjectRegistrar>(
            session, orc::ExecutorAddr::fromPtr(&llvm_orc_registerJITLoaderGDBWrapper));
        linker->addPlugin(std::make_shared<orc::DebugObjectManagerPlugin>(session, std::move(registrar), false, true));
      }
      return linker;
    };
    return orc::LLJITBuilder()
        .setJITTargetMachineBuilder(target)
        .setObjectLinkingLayerCreator(makeLinker)
        .setLinkProcessSymbolsByDefault(false)
        .setPlatformSetUp(orc::setUpInactivePlatform)
        .create()
        .moveInto(jit_);
  }

  llvm::Error link(const Program& program, orc::JITDylib& library, orc::ThreadSafeModule module, Result& result) {
    if (llvm::Error error = jit_->addIRModule(library, std::move(module))) return error;
    for (const Function& function : program.functions) {
      llvm::Expected<orc::ExecutorAddr> address = jit_->lookup(library, function.name);
      if (!address) return llvm::joinErrors(llvm::createStringError(std::exchange(reported_, {})), address.takeError());
      result.entries.push_back(address->getValue() - copier_->base);
    }
    result.bytes = std::move(copier_->bytes);
    return llvm::Error::success();
  }

  std::unique_ptr<llvm::TargetMachine> machine_;
  std::shared_ptr<ImageCopier> copier_;
  std::unique_ptr<orc::LLJIT> jit_;
  std::string reported_;
  uint64_t compiles_ = 0;
};

void compile(const Program& program, Cpu cpu, Output output, Result& result) noexcept {
  llvm::Expected<Engine&> engine = Engine::get(output == Output::Debuggable);
  if (llvm::Error error = engine ? engine->compile(program, cpu, output, result) : engine.takeError()) {
    result.error = llvm::toString(std::move(error));
  }
}

}  // namespace
}  // namespace predjit::jit

extern "C" {

PREDJIT_API const predjit::jit::Api* predjit_jit_api() {
  static constexpr predjit::jit::Api kApi{PREDJIT_VERSION, predjit::jit::compile};
  return &kApi;
}

// The linker sends every static destructor of the module here, to be forgotten. A process may exit in the middle of
// a background compile, and LLVM's globals must outlast that.
int __wrap___cxa_atexit(void (* /*destructor*/)(void*), void* /*object*/, void* /*module*/) { return 0; }
}
