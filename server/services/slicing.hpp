#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "service/job.hpp"

namespace pairgate::services {

// How a request's items are shared among the workers.
struct Slicing {
  service::Queue queue;
  // Slice i is the items from bounds[i] up to bounds[i + 1]. None is empty.
  std::vector<std::size_t> bounds;

  std::size_t cost = 0;

  std::size_t slices() const { return bounds.size() - 1; }

  // Only work in the quick queue is merged: the rest is a batch already.
  service::Job::Plan plan(std::size_t memory, std::size_t items,
                          service::Job::Merger merger = nullptr) const {
    return {queue, slices(), memory, items, queue == service::Queue::quick ? merger : nullptr,
            cost};
  }
};

// The cost of hashing a message, beyond that of a short one.
inline std::size_t hashing_cost(std::size_t bytes) { return bytes / (16 << 10); }

// Cuts one or more items into runs of about equal cost. The unit of cost is one signature in a
// batch under one key, and no item costs less.
Slicing slice_by_cost(std::span<const std::size_t> costs, std::size_t threads);

}  // namespace pairgate::services
