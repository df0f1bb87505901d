// What a server does when it is offered twice what it can do.
#pragma once

#include <chrono>

namespace pairgate::bench {

// With single calls and with batches, each on a new server. Prints what it finds, and
// then throws if a verdict was wrong.
void run_overload(std::chrono::seconds duration);

}  // namespace pairgate::bench
