// Keeps scratch folders off file systems in memory, where a sync costs nothing.
#pragma once

#include <string>

namespace pairgate::bench {

// Falls back on /var/tmp. It sets TMPDIR, so it must come before any thread starts.
void prefer_scratch_on_disk();

// Where scratch folders go. Throws if that is in memory.
std::string scratch_disk();

}  // namespace pairgate::bench
