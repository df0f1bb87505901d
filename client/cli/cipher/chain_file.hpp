#pragma once

#include <string>

#include "ibe/timelock.hpp"

namespace pairgate::cli {

// From the JSON that a drand relay serves at /info, in either version of its API. Throws FileError,
// also if the chain's hash is there and does not match the rest.
timelock::Chain read_chain(const std::string& path, const std::string& encoding = {});

}  // namespace pairgate::cli
