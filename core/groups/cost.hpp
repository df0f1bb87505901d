#pragma once

#include "pairgate/group.hpp"

namespace pairgate::group {

// The results of so many always fit gRPC's default limit on a response.
inline constexpr std::size_t max_tasks_in_request = 2048;
// A task cannot be split or interrupted, so this bounds how long one holds a server's worker.
inline constexpr std::size_t max_task_cost = 131'072;

// The most work that a task with so much input can be, where a signature in a large batch on
// bls12-381 is 1. At least 1.
std::size_t cost_of(std::string_view curve, Operation operation, Encoding encoding,
                    std::size_t input_size);

}  // namespace pairgate::group
