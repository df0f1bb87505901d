// Reading and writing the kinds of field that several services share.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>

#include "pairgate/types.hpp"
#include "refusal/refusal.hpp"
#include "wire/text.hpp"

namespace pairgate::services {

inline ByteView view_of(const std::string& field) {
  return {reinterpret_cast<const std::uint8_t*>(field.data()), field.size()};
}

inline Bytes to_bytes(const std::string& field) {
  const ByteView view = view_of(field);
  return {view.begin(), view.end()};
}

inline std::string to_field(ByteView bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline Suite required_suite(const std::string& name) {
  if (const auto suite = parse_suite(name)) return *suite;
  throw Refusal(Refusal::Code::invalid_argument, "UNKNOWN_SUITE",
                '"' + wire::printable(name, wire::max_suite_bytes) +
                    "\" is not a suite; GetServerInfo lists them");
}

// A page ends early once it is this large, so that it fits gRPC's default limit on a response.
inline constexpr std::size_t full_page_bytes = 2 << 20;

inline std::size_t page_size_of(std::uint32_t asked) {
  return asked == 0 ? 100 : std::min<std::size_t>(asked, 1000);
}

}  // namespace pairgate::services
