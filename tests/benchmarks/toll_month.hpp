// A month of tolling through the real servers, vehicles and readers, with time for each phase.
#pragma once

#include <cstddef>

namespace pairgate::bench {

// The thesis's workload on this many vehicles, and time-bound on a ninetieth of them.
void run_toll_month(std::size_t vehicles);

}  // namespace pairgate::bench
