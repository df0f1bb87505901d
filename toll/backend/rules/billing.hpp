// What an account owes for its vehicles' tokens.
#pragma once

#include "toll_rules/context.hpp"
#include "toll_store/bills.hpp"
#include "toll_store/vehicles.hpp"

namespace pairgate::toll::backend {

// Throws ACCOUNT_NOT_FOUND.
v1::Account account_named(Snapshot db, std::string_view name);

// These two need a period that has the vehicle's class. The first makes the bill if need be.
StoredBill bill_for(Transaction db, const StoredVehicle& vehicle, const v1::Period& period);
// How many more tokens the account's credit covers.
std::int64_t tokens_that_fit(Snapshot db, const StoredVehicle& vehicle, const v1::Period& period);
// Adds it to an open bill, and takes a prepaid account's deposit.
void charge_issuance(Transaction db, const StoredBill& bill, const Issuance& issuance, Seconds now);
// Of a bill that had been charged: posts the difference between what it was and what it now is.
void post_change(Transaction db, const StoredBill& before, const std::string& reason, Seconds now);

// Bills all but the refunded tokens, of a bill that is open or has defaulted.
void charge(Transaction db, const StoredBill& bill, v1::BillState state, std::int64_t refunded,
            Seconds now);
// Makes each bill that has missed its deadline owe for every token. It waits while the toll is
// recovering, or is unsure of its clock or its books.
void apply_deadlines(Context& context);
// One commit's worth of that. False if there was nothing to do.
bool apply_some_deadlines(Context& context);

v1::Statement statement_of(Snapshot db, std::string_view account, StatementFilter filter, int size,
                           std::string_view page_token);

}  // namespace pairgate::toll::backend
