#pragma once

#include "pairgate/group.hpp"
#include "suites/steps.hpp"

namespace pairgate::group {

// The results of so many always fit gRPC's default limit on a response.
inline constexpr std::size_t max_tasks_in_request = 2048;
// This bounds the memory of one task on a server.
inline constexpr std::size_t max_task_cost = 131'072;

// The most work that a task with so much input can be, where a signature in a large batch on
// bls12-381 is 1. At least 1.
std::size_t cost_of(std::string_view curve, Operation operation, Encoding encoding,
                    std::size_t input_size);

// compute(), for a server, which must be able to interrupt it.
Steps compute(std::span<const Task> tasks, Effort& effort, std::span<Result> results);

}  // namespace pairgate::group
