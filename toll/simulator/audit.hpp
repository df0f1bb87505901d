// Compares what the servers hold with the ground truth.
#pragma once

#include "simulator/truth.hpp"

namespace pairgate::toll::simulator {

// What a vehicle knows once it has settled.
struct Receipt {
  std::uint64_t issued = 0;
  std::uint64_t kept = 0;           // own tokens that it did not return
  std::uint64_t foreign = 0;        // others' that it did
  std::optional<Money> expected{};  // as the SDK shows it
  Money billed = 0;                 // as the payment server answered
};

struct Bill {
  bool is_settled = false;
  std::uint64_t issued = 0;
  std::uint64_t invalid = 0;
  Money amount = 0;
};

struct Case {
  Offence offence{};
  bool is_proven = false;
  std::uint64_t count = 0;
  Money fine = 0;
  bool was_upheld = false;  // by the simulated operator
};

// What the operator reads from the servers.
struct Books {
  std::vector<Bill> overdue_bills;       // by driver, just past the deadline
  std::vector<Bill> bills;               // by driver, at the end
  std::vector<std::vector<Case>> cases;  // by driver
  std::vector<Money> balances;           // by account, after it paid what it truly owed
  std::vector<Money> posted;             // by account, as the ledger adds up
  std::map<std::string, Money> totals;   // by the ledger's book
  Money unbalanced = 0;                  // over the entries whose postings do not cancel
  std::set<std::string> quarantined;     // readers
  std::vector<std::string> surprises;    // sentences
};

// What the bill should be.
Money true_bill(const Plan& plan, const Truth& truth, std::size_t driver, const Receipt& receipt);

// `wrong_clocks` are the readers that should be quarantined.
Report audit(const Plan& plan, const Truth& truth, const std::vector<Receipt>& receipts,
             const Books& books, const std::set<std::string>& wrong_clocks);

}  // namespace pairgate::toll::simulator
