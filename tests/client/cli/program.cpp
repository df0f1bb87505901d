#include "program.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <fstream>
#include <sstream>
#include <thread>

namespace pairgate::test {

std::string pairgate_program() { return PAIRGATE_PROGRAM; }

Arguments operator+(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

ScratchFile::ScratchFile(std::string_view content) {
  std::ofstream(path_, std::ios::binary) << content;
}

std::string ScratchFile::content() const {
  std::ostringstream text;
  text << std::ifstream(path_, std::ios::binary).rdbuf();
  return text.str();
}

std::vector<nlohmann::json> Outcome::json_lines() const {
  std::vector<nlohmann::json> lines;
  std::istringstream text(out);
  for (std::string line; std::getline(text, line);) lines.push_back(nlohmann::json::parse(line));
  return lines;
}

Program::Program(const Arguments& arguments, const Redirection& redirection) {
  // Unlike a pipe, a socket can be written to without the risk of SIGPIPE.
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw std::runtime_error("cannot make a socket pair");
  input_ = ends[1];

  const std::string& out = redirection.out.empty() ? out_.path() : redirection.out;
  const std::string& err = redirection.err.empty() ? err_.path() : redirection.err;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out.c_str(), O_WRONLY | O_NOCTTY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err.c_str(), O_WRONLY | O_NOCTTY, 0);

  Arguments words = Arguments{PAIRGATE_PROGRAM} + arguments;
  std::vector<char*> argv(words.size() + 1);
  std::transform(words.begin(), words.end(), argv.begin(), [](auto& word) { return word.data(); });
  const int error = posix_spawn(&pid_, PAIRGATE_PROGRAM, &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  ::close(ends[0]);
  if (error != 0) throw std::runtime_error("cannot start " PAIRGATE_PROGRAM);
}

Program::~Program() {
  ::close(input_);
  if (pid_ < 0) return;
  ::kill(pid_, SIGKILL);
  ::waitpid(pid_, nullptr, 0);
}

void Program::feed(std::string_view text) const {
  while (!text.empty()) {
    const ssize_t count = ::send(input_, text.data(), text.size(), MSG_NOSIGNAL);
    if (count < 0) return;
    text.remove_prefix(count);
  }
}

bool Program::wait_for_lines(std::size_t count) const {
  for (int tries = 0; tries < 6'000; ++tries) {
    const std::string out = out_.content();
    if (static_cast<std::size_t>(std::count(out.begin(), out.end(), '\n')) >= count) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

std::size_t Program::peak_memory_kib() const {
  std::ifstream status("/proc/" + std::to_string(pid_) + "/status");
  for (std::string word; status >> word;) {
    if (std::size_t size = 0; word == "VmHWM:" && status >> size) return size;
  }
  throw std::runtime_error("the program has ended");
}

Outcome Program::finish() {
  ::shutdown(input_, SHUT_WR);
  int status = 0;
  ::waitpid(pid_, &status, 0);
  pid_ = -1;
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, out_.content(), err_.content()};
}

Outcome run_pairgate(const Arguments& arguments, std::string_view input,
                     const Redirection& redirection) {
  Program program(arguments, redirection);
  program.feed(input);
  return program.finish();
}

}  // namespace pairgate::test
