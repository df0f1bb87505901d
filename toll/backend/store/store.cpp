#include "toll_store/store.hpp"

#include <absl/cleanup/cleanup.h>

#include <chrono>

#include "protocol/names.hpp"
#include "sql/database.hpp"

namespace pairgate::toll::backend {
namespace {

struct ScopeTooNarrow : std::exception {};

}  // namespace

void Transaction::need_everything() const {
  if (!has_everything) throw ScopeTooNarrow();
}

void Transaction::attempt(const std::function<bool()>& action) const {
  database.execute("SAVEPOINT attempt");
  const std::size_t noted = for_journal->size();
  const bool is_kept = action();
  database.execute(is_kept ? "RELEASE attempt" : "ROLLBACK TO attempt; RELEASE attempt");
  if (!is_kept) for_journal->resize(noted);
}

Scope::value_type on_account(std::string_view name) { return {Subject::account, lower_case(name)}; }

void Store::run_read(const std::function<void(Snapshot)>& action) {
  const auto database = borrow(Use::read);
  const sql::Transaction moment(*database, sql::Access::read);
  action({*database});
}

// Every write opens here. Each takes the one writers' lock, which covers any scope. For writes to
// run side by side, one with a scope would take that lock shared, and then a lock for each key.
void Store::run_write(const Scope& scope, Use use, const std::function<void(Transaction)>& action) {
  try {
    const auto database = borrow(use);
    sql::Transaction transaction(*database, sql::Access::write);
    const absl::Cleanup timer = [this, start = std::chrono::steady_clock::now()] {
      time_write(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    };
    std::vector<JournalEntry> noted;
    action({{*database}, scope.empty(), journal.get(), &noted});
    if (journal && !noted.empty()) journal->add(noted);
    transaction.commit();
  } catch (const ScopeTooNarrow&) {
    run_write(everything, use, action);
  }
}

}  // namespace pairgate::toll::backend
