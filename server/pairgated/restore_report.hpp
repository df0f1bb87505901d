// What a restore tells the operator.
#pragma once

#include <string>

#include "store/restore.hpp"

namespace pairgate::server {

std::string described(const store::Tally& tally);
// What the database has gained, as a clause.
std::string gains_of(const store::Merged& merged);
// Lines that say what was done, and what the operator must do next.
std::string report_on(const store::Restored& restored);
// Empty if no version is suspended.
std::string advice_on_suspension(std::size_t count);

}  // namespace pairgate::server
