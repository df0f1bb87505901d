#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "service/job.hpp"

namespace pairgate::services {

// How a request's items are shared among the workers.
struct Slicing {
  service::Queue queue;
  // Part i is the items from bounds[i] up to bounds[i + 1]. None is empty.
  std::vector<std::size_t> bounds;

  std::size_t cost = 0;

  std::size_t parts() const { return bounds.size() - 1; }
  std::size_t size_of(std::size_t part) const { return bounds[part + 1] - bounds[part]; }
};

// The cost of hashing a message, beyond that of a short one.
inline std::size_t hashing_cost(std::size_t bytes) { return bytes / (16 << 10); }

// Cuts one or more items into runs of about equal cost. The unit of cost is one signature in a
// batch under one key, and no item costs less.
Slicing slice_by_cost(std::span<const std::size_t> costs, std::size_t threads);

}  // namespace pairgate::services
