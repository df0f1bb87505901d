// Enrolment codes. A unit's is checked against a digest. The books also keep each unused one, so
// that a repeated import can show it again, but only sealed under a key that they do not hold.
#pragma once

#include <string>

#include "toll_store/store.hpp"

namespace pairgate::secrets {
class Box;
}

namespace pairgate::toll::backend {

// 100 random bits, in four groups of five.
std::string new_code();

// These throw ServiceError if the box's key must come from pairgated, and does not.
std::string sealed_code(const secrets::Box& box, std::string_view code);
// Of what the books keep. Empty if there is none, or its key is gone.
std::string opened_code(const secrets::Box& box, std::string_view kept);

// Seals the codes that the first release kept in the clear, and leaves no trace of them. After a
// move to PostgreSQL, it seals under the replicas' key what the folder's had sealed. It only reads
// if there is nothing to do.
void seal_codes(Store& store, const secrets::Box& box);

}  // namespace pairgate::toll::backend
