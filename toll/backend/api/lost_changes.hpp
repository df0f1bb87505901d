// What the audit log knows of operators' changes that a setback has taken from the books.
#pragma once

#include <istream>
#include <vector>

#include "pairgate/toll/v1/operator.pb.h"

namespace pairgate::toll::backend {

// Those from the time that the books had reached until the toll noticed. None if that first time is
// unknown. A line that is malformed is skipped.
std::vector<v1::Finding> lost_changes(std::istream& audit_log, std::uint64_t reached_milliseconds,
                                      std::uint64_t noticed_milliseconds);

}  // namespace pairgate::toll::backend
