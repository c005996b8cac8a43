#include "tools/destination.hpp"

#include <sys/stat.h>

#include "frontend/format/file.hpp"
#include "frontend/format/replace_file.hpp"
#include "frontend/tensile/locate.hpp"
#include "runtime/overrides.hpp"
#include "runtime/store.hpp"
#include "tools/output.hpp"

namespace predjit::tools {
namespace {

std::optional<std::pair<uint64_t, uint64_t>> identityOf(const std::string& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return std::pair(status.st_dev, status.st_ino);
}

std::vector<std::string> filesOf(const std::string& master, const analysis::Settings& settings) try {
  const Library library = Library::open(master, settings.library);
  std::vector<std::string> paths(library.store()->fileCount());
  for (uint32_t file = 0; file < paths.size(); ++file) paths[file] = library.store()->pathOf(file);
  // Which variable names the override file depends on the library.
  if (const auto named = settings.options.overrides ? nullptr : runtime::Overrides::open(*library.store(), {}))
    paths.push_back(named->file().path);
  return paths;
} catch (const Error&) {
  return {master};  // The subcommand says what is wrong with it, if it needs this one.
}

}  // namespace

Destination::Destination(std::string path)
    : path_(std::move(path)), identity_(identityOf(path_ == "-" ? "/dev/stdout" : path_)) {
  if (path_ != "-") frontend::requireReplaceable(path_);
}

void Destination::spare(const std::string& input) const {
  if (!identity_ || identityOf(frontend::inputPath(input)) != identity_) return;
  throw Error("bad-usage", "the output is this same file, and predjit never overwrites its input",
              "write to another path", {.file = input});
}

void Destination::spareLibrary(const std::string& path, const analysis::Settings& settings) const {
  if (!identity_) return;
  spare(settings.options.overrides.value_or(""));
  for (const std::string& master : frontend::mastersIn(path)) {
    for (const std::string& file : filesOf(master, settings)) spare(file);
  }
}

void Destination::write(std::string_view contents) const {
  path_ == "-" ? print(contents) : frontend::replaceFile(path_, contents);
}

}  // namespace predjit::tools
