#pragma once

#include <cstddef>

namespace pairgate::bench {

// Prints how long a server with TLS and this many keys takes to be ready.
void run_startup(std::size_t key_count);
// Prints how long one with this many million spent tokens takes to verify, and to redeem: at its
// first start on a folder of the first release, and at later ones.
void run_startup_with_spent(std::size_t millions);

}  // namespace pairgate::bench
