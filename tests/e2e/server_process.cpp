#include "server_process/server_process.hpp"

#include <unistd.h>

#include <ctime>
#include <fstream>
#include <stdexcept>
#include <string_view>

namespace pairgate::test {
namespace {

using Words = std::vector<std::string>;

Words joined(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

Words command(const ScratchFolder& data, const Words& flags) {
  return joined({server_program(), "--data", data.path(), "--listen", "127.0.0.1:0"}, flags);
}

}  // namespace

std::string server_program() { return PAIRGATE_SERVER_PROGRAM; }

ServerProcess::ServerProcess(const Words& flags, const Words& environment)
    : process_(command(own_data_, joined({"--insecure"}, flags)), environment) {
  await_address();
}

ServerProcess::ServerProcess(const ScratchFolder& data, const Words& flags,
                             const Words& environment)
    : process_(command(data, flags), environment) {
  await_address();
}

void ServerProcess::await_address() {
  constexpr std::string_view prefix = "listening on ";
  const std::string line = process_.first_line().value_or("");
  if (!line.starts_with(prefix))
    throw std::runtime_error(server_program() + " did not start: " + process_.standard_error());
  address_ = line.substr(prefix.size());
}

int ServerProcess::stop(int signal) {
  process_.send_signal(signal);
  return process_.wait();
}

double ServerProcess::cpu_seconds() const {
  clockid_t clock{};
  timespec time{};
  if (clock_getcpuclockid(process_.pid(), &clock) != 0 || clock_gettime(clock, &time) != 0)
    throw std::runtime_error("cannot read the server's CPU time");
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

std::size_t ServerProcess::resident_bytes() const {
  std::ifstream statm("/proc/" + std::to_string(process_.pid()) + "/statm");
  std::size_t total_pages = 0;
  std::size_t resident_pages = 0;
  if (!(statm >> total_pages >> resident_pages))
    throw std::runtime_error("cannot read the server's memory use");
  return resident_pages * sysconf(_SC_PAGESIZE);
}

}  // namespace pairgate::test
