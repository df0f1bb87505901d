// Each command returns its exit status, or throws: ServiceError if the server fails it, and
// another exception if its arguments, input or output do.
#pragma once

#include <string>

#include "cli/errors.hpp"
#include "pairgate/client.hpp"

namespace pairgate::cli {

struct GlobalOptions {
  ClientOptions client;
  bool json = false;
};

struct VerifyOptions {
  std::string file;
  std::string suite;
  bool local = false;
};

ExitStatus verify(const GlobalOptions& global, const VerifyOptions& options);
ExitStatus info(const GlobalOptions& global);

}  // namespace pairgate::cli
