#pragma once

#include "lab/construction.hpp"

namespace pairgate::lab {

// One of the fast core's twelve curves, with the field that docs/reference/curves.md gives, or
// FAMILY:SEED. Throws Error.
Curve curve_named(std::string_view name, Given given = {});

}  // namespace pairgate::lab
