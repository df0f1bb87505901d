#pragma once

#include <chrono>
#include <cstdint>

namespace pairgate::service {

struct Limits {
  std::uint32_t caller_rate = 0;  // items a second, for callers with no limit of their own; 0: none
  // Each kind of request has its own bytes, so that a flood of one gets no other refused.
  std::size_t quick_queue_bytes = 32 << 20;
  std::size_t bulk_queue_bytes = 128 << 20;
  std::size_t stream_queue_bytes = 256 << 20;
  std::chrono::seconds drain{10};
};

}  // namespace pairgate::service
