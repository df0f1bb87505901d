// What a server needs from the operating system.
#pragma once

#include <chrono>
#include <filesystem>
#include <memory>

namespace pairgate::service {

// Creates the folder, for its owner only, if it is missing. Throws std::invalid_argument unless it
// can be written.
void prepare_data_folder(const std::filesystem::path& folder);

// From now on SIGHUP neither ends the process nor interrupts a system call, and is kept for
// Signals. Call it before any other thread starts.
void hold_hangups();

// Catches SIGHUP, and catches SIGINT and SIGTERM until the first of those has been waited for.
// After that, another ends the process at once.
class Signals {
 public:
  enum class Request { none, reload, stop };

  Signals();
  ~Signals();

  // Returns as soon as one comes.
  Request wait_for(std::chrono::milliseconds time);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pairgate::service
