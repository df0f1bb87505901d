// What an account owes for its vehicles' tokens.
#pragma once

#include "toll_rules/context.hpp"
#include "toll_store/bills.hpp"

namespace pairgate::toll::backend {

// Throws ACCOUNT_NOT_FOUND.
v1::Account account_named(Snapshot db, std::string_view name);

// Bills all but the refunded tokens, of a bill that is open or has defaulted.
void charge(Transaction db, const StoredBill& bill, v1::BillState state, std::int64_t refunded,
            Seconds now);
// Makes each bill that has missed its deadline owe for every token.
void apply_deadlines(Context& context);

v1::Statement statement_of(Snapshot db, std::string_view account, StatementFilter filter, int size,
                           std::string_view page_token);

}  // namespace pairgate::toll::backend
