#pragma once

#include "lab/construction.hpp"

namespace pairgate::lab {

// The twelve curves of the fast core.
std::vector<std::string_view> curve_names();

// One of those, with the field that docs/reference/curves.md gives, or FAMILY:SEED. Throws Error.
Curve curve_named(std::string_view name, Given given = {});

}  // namespace pairgate::lab
