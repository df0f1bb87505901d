// IssueTokens on a real server, against the same arithmetic on blst.
#pragma once

#include "race.hpp"

namespace pairgate::bench {

// By the server's CPU time, and by the caller's wall clock. The server lasts as long as the races.
std::vector<Race> issuance_races();

}  // namespace pairgate::bench
