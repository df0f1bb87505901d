// Receipts for readers' credentials, so that a setback locks no reader out.
#pragma once

#include <optional>

#include "pairgate/toll/v1/verify.pb.h"
#include "toll_rules/context.hpp"

namespace pairgate::toll::backend {

// With each change that an operator makes to a reader's credential. No earlier receipt counts then.
void note_admission_change(Transaction db, const std::string& reader);

// Nothing if there is no such reader, or the toll cannot sign now. Not for use within a
// transaction.
std::optional<v1::Admission> admission_of(Context& context, const std::string& reader);

}  // namespace pairgate::toll::backend
