// predjit compile: a library as one file that opens with no parsing and no LLVM.
#include "frontend/gemm/device.hpp"
#include "ir/strings.hpp"
#include "predjit/bundle.hpp"
#include "tools/destination.hpp"
#include "tools/output.hpp"
#include "tools/progress.hpp"
#include "tools/session.hpp"
#include "tools/subcommands.hpp"

namespace predjit::tools {
namespace {

struct Compile {
  std::string library, bundle;
  bool check = false;
  Settings settings{{.options = BundleOptions().options}};

  [[nodiscard]] int write() const {
    if (bundle == "-") throw Error("bad-usage", "a bundle cannot go to standard output", "give -o a path");
    // A bundle may take the place of the one that it is compiled from.
    if (const Destination destination(bundle); !isBundle(bundle)) destination.spareLibrary(library, settings);
    Progress progress;
    progress.allow();
    const BundleInfo info = compileBundle(
        library, bundle, {settings.device(), settings.library, settings.options, [&](uint32_t done, uint32_t total) {
                            progress.show(done, done == 1 ? "file" : "files", done, total);
                          }});
    progress.clear();
    note(cat("wrote ", printable(bundle), ": ", counted(info.solutions, "solution"), " in ",
             counted(info.files, "file"), ", ", info.bytes, " bytes"));
    if (const std::string path = settings.options.overrides.value_or(""); !path.empty())
      notePassedOver(
          runtime::readOverrideFile(path, frontend::profileNamed(Library::open(bundle, settings.library).profile())));
    if (!info.fallback.empty()) note("warning: " + info.fallback);
    return kDone;
  }

  [[nodiscard]] int checkAge() const {
    verifyBundle(bundle);
    const BundleInfo info = inspectBundle(bundle);
    const Library sources = Session(library, settings).library(info.device.arch);
    Device asked = settings.device(info.device);
    asked.arch = std::string(frontend::baseArch(asked.arch));
    const std::string cause = isStale(bundle, sources) ? "it was compiled from other files"
                              : asked != info.device   ? "it was compiled for another device"
                              : info.hasCurrentCode    ? ""
                                                       : info.fallback;
    print(cat(printable(bundle), cause.empty() ? " is up to date" : " is stale: ", printable(cause), '\n'));
    return cause.empty() ? kDone : kFindings;
  }
};

}  // namespace

void addCompile(const Command& root) {
  const auto self = std::make_shared<Compile>();
  const Command command = root.subcommand("compile", "Compile a library ahead of time into a bundle");
  command.notes(
      "The device fields that you give are compiled in, and the bundle refuses a device that differs in them. "
      "The code uses AVX2 unless --isa says otherwise. A bundle is code: trust it as you would a shared library.");
  command.required("library", self->library, "A master file, its folder, or a bundle");
  command.required("-o,--output", self->bundle, "The bundle, which is replaced atomically");
  command.flag("--check", self->check, "Write nothing, and exit with 1 if the bundle is stale");
  self->settings.declareIsa(command);
  self->settings.declare(command);
  command.example("/opt/rocm/lib/hipblaslt/library --device mi300x -o mi300x.bundle");
  command.action([self] { return self->check ? self->checkAge() : self->write(); });
}

}  // namespace predjit::tools
