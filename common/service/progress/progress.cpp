#include "progress/progress.hpp"

#include <exception>
#include <utility>

#include "progress/tracker.hpp"

namespace pairgate::progress {

Progress::Progress(sql::Dialect dialect, std::filesystem::path state, Hooks hooks)
    : tracker_((dialect == sql::Dialect::sqlite ? sqlite_tracker : postgres_tracker)(
          std::move(state), std::move(hooks))) {}

Progress::~Progress() = default;

void Progress::check(sql::Database& database) { tracker_->check(database); }

std::optional<sql::Statement> Progress::checked_row(sql::Database& database,
                                                    const std::string& query) {
  return tracker_->checked_row(database, query);
}

std::optional<Setback> Progress::find_setback(sql::Database& database) {
  return tracker_->find_setback(database);
}

void Progress::leave(sql::Database& database) noexcept {
  try {
    tracker_->leave(database);
  } catch (const std::exception&) {
    database.driver().roll_back();  // the others will wait for it once, as for one that was killed
  }
}

std::optional<std::string> Progress::problem() const { return tracker_->problem(); }

Write::Write(Progress& progress, sql::Database& database, sql::Access access)
    : tracker_(*progress.tracker_),
      database_(database),
      ticket_(tracker_.begin(database, access)) {}

Write::~Write() {
  database_.driver().roll_back();
  tracker_.give_back(ticket_);
}

void Write::commit() { tracker_.commit(database_, ticket_); }

}  // namespace pairgate::progress
