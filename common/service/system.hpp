// What a server needs from the operating system.
#pragma once

#include <chrono>
#include <filesystem>
#include <memory>

#include "wire/address.hpp"

namespace pairgate::service {

// Throws std::runtime_error, with the system's reason, if this address cannot be bound.
// gRPC itself reports only that it failed.
void check_bindable(const wire::Address& address);

// Creates the folder, for its owner only, if it is missing. Throws std::invalid_argument unless it
// can be written.
void prepare_data_folder(const std::filesystem::path& folder);

// Catches SIGINT and SIGTERM, from construction until the first of them has been waited for.
class StopSignal {
 public:
  StopSignal();
  ~StopSignal();

  // Whether one came in this time. After it has, another ends the process at once.
  bool wait_for(std::chrono::milliseconds time);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pairgate::service
