// A lone pairing, below the public interface.
#pragma once

#include <cstddef>
#include <string_view>

namespace pairgate::bench {

// "adx" where the CPU runs it, whatever kernel is in use; otherwise "portable".
std::string_view pairing_kernel();

// The mean CPU seconds of a Miller loop and a final exponentiation, with nothing precomputed.
double time_pairings(std::size_t count);

}  // namespace pairgate::bench
