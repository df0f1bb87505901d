#pragma once

namespace pairgate::bench {

// Prints each stage's time beside the least that its IFMA instructions could take on this CPU.
void run_stages();

}  // namespace pairgate::bench
