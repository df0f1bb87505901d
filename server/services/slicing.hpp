#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "runtime/worker_pool.hpp"

namespace pairgate::services {

// How a request's items are shared among the workers.
struct Slicing {
  runtime::WorkerPool::Lane lane;
  // Slice i is the items from bounds[i] up to bounds[i + 1]. None is empty.
  std::vector<std::size_t> bounds;

  std::size_t slices() const { return bounds.size() - 1; }
};

// Cuts one or more items into runs of about equal cost. The unit of cost is one signature in a
// batch under one key, and no item costs less.
Slicing slice_by_cost(std::span<const std::size_t> costs, std::size_t threads);

}  // namespace pairgate::services
