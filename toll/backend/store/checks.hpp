// Finding damage in the books by what they say twice. This covers PostgreSQL too, and what a page's
// checksum cannot see. Damage is an sql::Error of the kind `corrupt`, which says what is wrong.
#pragma once

#include "protocol/tariff.hpp"
#include "toll_store/store.hpp"

namespace pairgate::toll::backend {

// Runs one short step in a snapshot. It may wait first, or throw to end the check.
using StepRunner = std::function<void(const std::function<void(Snapshot)>&)>;

// Writers need not stop. Returns whether any vehicle has no fingerprint yet.
bool check_books(const StepRunner& run);

// That the period's bills are reckoned at the prices that the schedule has signed.
void check_prices(Snapshot db, const v1::Period& period);

// The cause, if the error is one of damage.
std::optional<std::string> damage_in(const std::exception& error);

}  // namespace pairgate::toll::backend
