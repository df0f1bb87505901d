// Included as "server_process/server_process.hpp", from the target pairgate_server_process.
#pragma once

#include <csignal>
#include <cstddef>
#include <string>
#include <vector>

#include "server_process/child_process.hpp"

namespace pairgate::test {

// The pairgated of this build.
std::string server_program();
// Waits for it to be printed. Throws, with the log, if the server ends first.
std::string listening_address(ChildProcess& server);

// The real pairgated, on a free loopback port. It is killed on destruction, or when the thread that
// started it ends. Constructors return once it is listening, and throw, with its log, if it does
// not start.
class ServerProcess {
 public:
  // With --insecure, and a data folder of its own.
  // For example: ServerProcess({"--threads", "1"}, {"PAIRGATE_KERNEL=portable"}).
  explicit ServerProcess(const std::vector<std::string>& flags = {},
                         const std::vector<std::string>& environment = {});
  // On a data folder that outlasts it, and with TLS unless the flags hold --insecure.
  ServerProcess(const ScratchFolder& data, const std::vector<std::string>& flags,
                const std::vector<std::string>& environment = {});

  // "127.0.0.1:PORT".
  const std::string& address() const { return address_; }
  ChildProcess& process() { return process_; }

  // Sends the signal, and returns the exit status.
  int stop(int signal = SIGTERM);

  double cpu_seconds() const { return process_.cpu_seconds(); }
  std::size_t resident_bytes() const { return process_.resident_bytes(); }

 private:
  ScratchFolder own_data_;
  ChildProcess process_;
  std::string address_;
};

}  // namespace pairgate::test
