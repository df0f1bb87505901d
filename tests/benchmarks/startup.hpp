#pragma once

#include <cstddef>

namespace pairgate::bench {

// Prints how long a server with TLS and this many keys takes to be ready.
void run_startup(std::size_t key_count);

}  // namespace pairgate::bench
