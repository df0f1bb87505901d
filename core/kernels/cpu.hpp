// Which kernel to run.
#pragma once

#include <string_view>

namespace pairgate::kernels {

// From slowest to fastest. A CPU that runs one runs those before it.
enum class Kernel { portable, adx, ifma };

std::string_view name_of(Kernel kernel);

Kernel fastest_supported();

// The kernel that `forced` names, or `fastest` if it is empty. Throws std::runtime_error if the
// name is unknown, or that kernel is beyond `fastest`.
Kernel choose(std::string_view forced, Kernel fastest);

// choose(), for PAIRGATE_KERNEL and this CPU.
Kernel chosen();

}  // namespace pairgate::kernels
