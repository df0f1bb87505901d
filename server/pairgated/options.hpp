#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

#include "wire/address.hpp"

namespace pairgate::server {

struct Options {
  std::filesystem::path data;
  wire::Address listen;
  std::size_t threads = 1;
};

// Nothing if the command line asked for help or the version, which has then been printed. Throws
// std::invalid_argument if it is wrong, or asks for something that is refused.
std::optional<Options> parse_options(int argc, const char* const* argv);

}  // namespace pairgate::server
