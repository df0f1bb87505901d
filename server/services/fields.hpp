// Reading and writing the kinds of field that several services share.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>

#include "base/bytes.hpp"
#include "base/text.hpp"
#include "pairgate/types.hpp"
#include "refusal/refusal.hpp"
#include "wire/limits.hpp"

namespace pairgate::services {

inline Suite required_suite(const std::string& name) {
  if (const auto suite = parse_suite(name)) return *suite;
  throw Refusal(Refusal::Code::invalid_argument, "UNKNOWN_SUITE",
                '"' + ascii_prefix(name, wire::max_suite_bytes) +
                    "\" is not a suite; GetServerInfo lists them");
}

// A page ends early once it is this large, so that it fits gRPC's default limit on a response.
inline constexpr std::size_t full_page_bytes = 2 << 20;

inline std::size_t page_size_of(std::uint32_t asked) {
  return asked == 0 ? 100 : std::min<std::size_t>(asked, 1000);
}

}  // namespace pairgate::services
