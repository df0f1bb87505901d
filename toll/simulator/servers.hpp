// pairgated and the toll's servers, as child processes on loopback, with one simulated clock.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <thread>

#include "pairgate/client.hpp"
#include "simulator/simulator.hpp"

namespace pairgate::toll::simulator {

enum class Role { registration, verify, payment, signer };

// The processes die with the thread that made this, however it ends.
class Servers {
 public:
  Servers(std::filesystem::path folder, bool separate, Seconds time);
  Servers(const Servers&) = delete;
  Servers& operator=(const Servers&) = delete;
  ~Servers();

  const std::filesystem::path& folder() const { return folder_; }
  ClientOptions client(Role role) const;
  Seconds now() const { return now_; }
  void set_time(Seconds time);

  // After the delay, and without waiting for it, kills the process and starts it again.
  void crash(Role role, std::chrono::microseconds delay);
  // Waits for those that were asked for, and returns how many there have been.
  std::size_t finish_crashes();
  // Throws, with the end of its log, if one has died by itself or could not be started again.
  void check_alive();

  // Those that serve the folder again, with the console, on the usual ports.
  std::vector<std::vector<std::string>> console_commands() const;

 private:
  class Process;
  using Crash = std::pair<Role, std::chrono::microseconds>;

  std::vector<std::string> signer_command() const;
  std::vector<std::string> toll_command(const std::string& signer) const;
  Process& process(Role role) const;
  // Nothing once the run is ending.
  std::optional<Crash> await_crash();
  void run_crashes();

  std::filesystem::path folder_;
  std::atomic<Seconds> now_;
  std::vector<std::unique_ptr<Process>> processes_;  // pairgated first

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Crash> pending_;
  std::size_t crashes_ = 0;
  bool is_ending_ = false;
  std::exception_ptr failure_;
  std::thread crasher_;
};

}  // namespace pairgate::toll::simulator
