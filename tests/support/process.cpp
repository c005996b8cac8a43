#include "tests/support/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/paths.hpp"

namespace predjit::test {

Outcome run(const std::vector<std::string>& command, const std::string& input) {
  const Scratch scratch;
  const std::string files[] = {scratch.write("in", input), scratch.write("out", ""), scratch.write("err", "")};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&actions, stream, files[stream].c_str(),
                                     stream == STDIN_FILENO ? O_RDONLY : O_WRONLY, 0);
  }
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (const std::string& argument : command) arguments.push_back(const_cast<char*>(argument.c_str()));
  arguments.push_back(nullptr);

  pid_t child = 0;
  const int failure = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) return {127, "", "cannot run " + command[0]};
  int status = 0;
  waitpid(child, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), readFile(files[1]), readFile(files[2])};
}

std::string predjitPath() { return binaryDir() / "bin/predjit"; }

Outcome predjit(std::vector<std::string> arguments, const std::string& input) {
  arguments.insert(arguments.begin(), predjitPath());
  return run(arguments, input);
}

}  // namespace predjit::test
