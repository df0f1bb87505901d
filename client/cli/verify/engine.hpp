#pragma once

#include <string>
#include <vector>

#include "cli/verify/pipeline.hpp"
#include "pairgate/client.hpp"

namespace pairgate::cli {

// Where rows are judged.
struct Engine {
  std::vector<Judge> judges;
  std::size_t batch_rows = 0;  // the size at which a judge works best
  std::string description;
};

// In this process, on every core that it may use.
Engine local_engine();

// Asks the server what it is, so it throws ServiceError if there is none. `client` must outlive it.
Engine server_engine(const Client& client);

}  // namespace pairgate::cli
