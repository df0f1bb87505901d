// How the store of sightings slows as it fills.
#pragma once

#include <cstddef>

namespace pairgate::bench {

// A store of this many million against one of a million, in time-bound and in no-record.
void run_toll_store(std::size_t millions);

}  // namespace pairgate::bench
