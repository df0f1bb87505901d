// All twelve curves. A build with -DPAIRGATE_LIBRARY_CURVES=OFF lacks this header.
#pragma once

#include "pairgate/curve.hpp"

namespace pairgate::group {

// The three that are served come first.
std::vector<Curve> library_curves();
// Throws std::invalid_argument if there is none of that name.
Curve library_curve(std::string_view name);

}  // namespace pairgate::group
