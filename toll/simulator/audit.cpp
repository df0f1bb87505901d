#include "simulator/audit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

namespace pairgate::toll::simulator {
namespace {

struct Auditor {
  const Plan& plan;
  const Truth& truth;
  const std::vector<Receipt>& receipts;
  const Books& books;
  Report report{};
  std::map<Conduct, CheatTally> tallies{};
  Money tolls = 0;
  Money fines = 0;

  // Returns by how much they differ.
  std::uint64_t compare(const std::string& what, auto found, auto right) {
    const auto difference = static_cast<std::int64_t>(found) - static_cast<std::int64_t>(right);
    if (difference != 0)
      report.disagreements.push_back(fmt::format("{} is {}, and should be {}", what, found, right));
    return static_cast<std::uint64_t>(std::abs(difference));
  }

  std::string about(std::size_t i) const {
    return plan.drivers[i].plate + " (" + std::string(name_of(plan.drivers[i].conduct)) + "): ";
  }

  bool is_bill_right(std::size_t i) {
    const Driver& driver = plan.drivers[i];
    const Receipt& receipt = receipts[i];
    const Bill& bill = books.bills[i];
    const Money right = true_bill(plan, truth, i, receipt);
    const Money all = static_cast<Money>(receipt.issued) * plan.price(driver.pays_as_truck);
    const std::size_t before = report.disagreements.size();
    compare(about(i) + "the bill", bill.amount, right);
    compare(about(i) + "the bill that it was told", receipt.billed, right);
    compare(about(i) + "the bill that it expected", receipt.expected.value_or(right), right);
    compare(about(i) + "the bill at the deadline", books.overdue_bills[i].amount,
            driver.settles_late ? all : right);
    compare(about(i) + "the count of tokens issued", bill.issued, receipt.issued);
    compare(about(i) + "the count of invalid returns", bill.invalid, receipt.foreign);
    if (!bill.is_settled) report.disagreements.push_back(about(i) + "the bill is not settled");
    tolls += right;
    report.tokens_issued += bill.issued;
    report.tokens_billed +=
        static_cast<std::uint64_t>(bill.amount / plan.price(driver.pays_as_truck));
    return report.disagreements.size() == before;
  }

  // Returns the driver's own tally.
  CheatTally check_cases(std::size_t i) {
    const Charges& charges = truth.against(i);
    CheatTally own;
    std::map<Offence, std::uint64_t> proofs;
    std::uint64_t reviews = 0;
    for (const Case& each : books.cases[i]) {
      if (each.is_proven) {
        proofs[each.offence] += each.count;
        own.tokens_proven += each.count;
        own.proven = 1;
      } else {
        ++reviews;
        if (!charges.grounds.contains(each.offence))
          report.disagreements.push_back(about(i) + "a case for review has no grounds of its kind");
      }
      compare(about(i) + "a case's fine", each.fine,
              plan.terms.fine_for(each.offence) * static_cast<Money>(each.count));
      own.fines += each.fine;
      if (each.was_upheld) fines += each.fine;
    }
    compare(about(i) + "the count of conflicts", proofs[v1::CASE_KIND_CONFLICT],
            charges.conflicts.size());
    compare(about(i) + "the count of false returns", proofs[v1::CASE_KIND_FALSE_RETURN],
            charges.false_returns.size());
    compare(about(i) + "the count of cases for review", reviews, truth.reviews(i));
    own.flagged = reviews > 0 ? 1 : 0;
    return own;
  }

  void check_driver(std::size_t i) {
    const Driver& driver = plan.drivers[i];
    const bool is_right = is_bill_right(i);
    const CheatTally own = check_cases(i);
    if (driver.is_honest()) {
      ++report.honest;
      report.honest_bills_wrong += is_right ? 0 : 1;
      report.honest_accused += own.proven;
      report.honest_flagged += own.flagged;
      if (own.proven > 0) report.disagreements.push_back(about(i) + "there is a proof against it");
      return;
    }
    const std::uint64_t due = plan.tokens_due(driver);
    CheatTally& tally = tallies[driver.conduct];
    tally.kind = driver.conduct;
    ++tally.vehicles;
    tally.observed += truth.is_observed(i) ? 1 : 0;
    tally.proven += own.proven;
    tally.flagged += own.proven > 0 ? 0 : own.flagged;
    tally.tokens_proven += own.tokens_proven;
    tally.tokens_evaded += due - receipts[i].kept;
    tally.saved += static_cast<Money>(due) * plan.price(driver.is_truck) - books.bills[i].amount;
    tally.fines += own.fines;
  }

  // Every account has paid what it truly owed, so only the revenue and the cash are left.
  void check_ledger() {
    std::uint64_t& imbalance = report.ledger_imbalance;
    imbalance += compare("the sum of the entries that do not cancel", books.unbalanced, 0);
    std::map<std::string, Money> right{
        {"tolls", -tolls}, {"fines", -fines}, {"cash", tolls + fines}};
    std::map<std::string, Money> found = books.totals;
    for (const auto& [book, total] : found) right.try_emplace(book, 0);
    for (const auto& [book, total] : right)
      imbalance += compare("the total of the book \"" + book + '"', found[book], total);
    for (std::size_t i = 0; i < plan.accounts.size(); ++i) {
      const std::string& name = plan.accounts[i].name;
      imbalance += std::max(compare(name + ": the balance", books.balances[i], 0),
                            compare(name + ": the sum of its entries", books.posted[i], 0));
    }
  }

  void check_readers(const std::set<std::string>& wrong_clocks) {
    for (const std::string& name : books.quarantined) {
      if (!wrong_clocks.contains(name))
        report.disagreements.push_back("the healthy reader " + name + " is quarantined");
    }
    for (const std::string& name : wrong_clocks) {
      if (!books.quarantined.contains(name))
        report.disagreements.push_back("the faulty reader " + name + " is not quarantined");
    }
  }
};

}  // namespace

Money true_bill(const Plan& plan, const Truth& truth, std::size_t driver, const Receipt& receipt) {
  const Driver& planned = plan.drivers[driver];
  const std::uint64_t tokens = planned.is_honest()
                                   ? plan.tokens_due(planned)
                                   : receipt.kept + truth.against(driver).false_returns.size();
  return static_cast<Money>(tokens) * plan.price(planned.pays_as_truck);
}

Report audit(const Plan& plan, const Truth& truth, const std::vector<Receipt>& receipts,
             const Books& books, const std::set<std::string>& wrong_clocks) {
  Auditor auditor{plan, truth, receipts, books};
  auditor.report.vehicles = plan.drivers.size();
  auditor.report.disagreements = books.surprises;
  auditor.check_readers(wrong_clocks);
  for (std::size_t i = 0; i < plan.drivers.size(); ++i) auditor.check_driver(i);
  auditor.check_ledger();
  for (const auto& [kind, tally] : auditor.tallies) auditor.report.cheats.push_back(tally);
  return std::move(auditor.report);
}

}  // namespace pairgate::toll::simulator
