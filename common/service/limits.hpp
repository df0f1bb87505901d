#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

#include "transport/options.hpp"

namespace pairgate::service {

// A size that is 0 takes its share of `memory_bytes`.
struct Limits {
  std::uint32_t caller_rate = 0;  // items a second, for callers with no limit of their own; 0: none
  // Each kind of request has its own bytes, so that a flood of one gets no other refused.
  std::size_t quick_queue_bytes = 0;
  std::size_t bulk_queue_bytes = 0;
  std::size_t stream_queue_bytes = 0;
  std::size_t admin_queue_bytes = 0;
  std::size_t stranger_queue_bytes = 0;
  std::chrono::seconds drain{10};
  std::size_t memory_bytes = 768 << 20;
  bool has_streams = true;  // if not, their share is the quick queue's
  transport::Options transport{};

  // With every size filled in.
  Limits shared_out() const {
    const std::size_t part = memory_bytes / 48;
    Limits all = *this;
    const auto fill = [](std::size_t& size, std::size_t share) { size = size != 0 ? size : share; };
    fill(all.quick_queue_bytes, (has_streams ? 2 : 8) * part);
    fill(all.bulk_queue_bytes, 8 * part);
    fill(all.stream_queue_bytes, 8 * part);
    fill(all.admin_queue_bytes, part);
    fill(all.stranger_queue_bytes, 2 * part);
    fill(all.transport.traffic_bytes, 12 * part);
    fill(all.transport.connections, 15 * part / transport::connection_allowance_bytes);
    return all;
  }
};

}  // namespace pairgate::service
