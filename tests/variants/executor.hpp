#pragma once

#include <cstddef>
#include <functional>

namespace pairgate::pairing {

// The caller's threads. run() calls task(0) to task(threads - 1), and returns when all are done.
// Nothing wipes their stacks, so the pairings that take an executor are for public points.
struct Executor {
  std::size_t threads;
  std::function<void(const std::function<void(std::size_t)>& task)> run;
};

}  // namespace pairgate::pairing
