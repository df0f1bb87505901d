#pragma once

#include <string>
#include <vector>

#include "cli/verify/pipeline.hpp"
#include "pairgate/client.hpp"

namespace pairgate::cli {

// Where rows are verified.
struct Workers {
  std::vector<Worker> each;
  std::size_t batch_rows = 0;  // the size that suits a worker best
  std::string description;
};

// In this process, on every core that it may use.
Workers local_workers();

// Asks the server what it is, so it throws ServiceError if there is none. `client` must outlive it.
Workers server_workers(const Client& client);

}  // namespace pairgate::cli
