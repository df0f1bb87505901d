// What every part of the toll speaks in.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "base/bytes.hpp"
#include "pairgate/types.hpp"

namespace pairgate::toll {

using Seconds = std::int64_t;  // since 1970, or a length of time
using Money = std::int64_t;    // in minor units
using Clock = std::function<Seconds()>;
using Digest = std::array<std::uint8_t, 32>;

inline constexpr Seconds minute = 60;
inline constexpr Seconds hour = 60 * minute;
inline constexpr Seconds day = 24 * hour;
inline constexpr Seconds year_10000 = 253'402'300'800;

// Tokens, records or broadcasts in one request.
inline constexpr std::size_t max_request_items = 4096;
inline constexpr std::size_t max_record_broadcasts = 256;
// In one PresentReceipts request: items of all kinds, settled periods, and one receipt's body.
inline constexpr int max_presented_items = 256;
inline constexpr int max_presented_periods = 16;
inline constexpr std::size_t max_receipt_bytes = 128 << 10;

}  // namespace pairgate::toll
