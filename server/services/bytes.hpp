#pragma once

#include <cstdint>
#include <string>

#include "pairgate/types.hpp"

namespace pairgate::services {

inline Bytes to_bytes(const std::string& field) {
  const auto* const data = reinterpret_cast<const std::uint8_t*>(field.data());
  return {data, data + field.size()};
}

}  // namespace pairgate::services
