#pragma once

#include <atomic>
#include <cstdint>
#include <ctime>
#include <fstream>
#include <functional>
#include <memory>
#include <optional>

#include "base/files.hpp"

namespace pairgate {

// Seconds since 1970: the system's, or if `file` is not empty the number that it holds at each
// call. Throws std::invalid_argument if it holds no such number at first.
inline std::function<std::int64_t()> clock_in(const std::filesystem::path& file) {
  if (file.empty()) return [] { return std::int64_t{std::time(nullptr)}; };
  const auto read = [file]() -> std::optional<std::int64_t> {
    constexpr std::int64_t latest = std::int64_t{1} << 36;
    std::int64_t seconds = 0;
    if (!(std::ifstream(file) >> seconds) || seconds <= 0 || seconds > latest) return std::nullopt;
    return seconds;
  };
  const std::optional<std::int64_t> first = read();
  if (!first) throw std::invalid_argument(quoted(file) + " does not hold seconds since 1970");
  // While the file is being rewritten, the last reading holds.
  return [read, last = std::make_shared<std::atomic<std::int64_t>>(*first)] {
    if (const auto seconds = read()) *last = *seconds;
    return last->load();
  };
}

}  // namespace pairgate
