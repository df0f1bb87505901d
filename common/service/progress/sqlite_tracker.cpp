// SQLite has one writer at a time, so one count serves every process.
#include <utility>

#include "progress/tracker.hpp"

namespace pairgate::progress {
namespace {

class SqliteTracker final : public Tracker {
 public:
  using Tracker::Tracker;

  void check(sql::Database& database) override {
    settle(database);
    writer().sync();
  }

  std::optional<sql::Statement> checked_row(sql::Database& database,
                                            const std::string& query) override {
    settle(database);
    sql::Statement row(database, query);
    return row.next() ? std::optional(std::move(row)) : std::nullopt;
  }

  std::optional<Setback> find_setback(sql::Database& database) override {
    const Position position = identified(database);
    // The mark is read first, since another process may commit between the two.
    const std::int64_t mark = highest(position.id);
    if (!position.is_backup && position_of(database).count >= mark) return std::nullopt;
    return judge(position);
  }

  Write::Ticket begin(sql::Database& database, sql::Access /*access*/) override {
    for (;; record(database)) {
      database.driver().begin(sql::Access::write);
      try {
        const Position position = position_of(database);
        if (is_in_order(position)) return {position.id, position.count, rows_changed(database)};
      } catch (...) {
        database.driver().roll_back();
        throw;
      }
      database.driver().roll_back();
    }
  }

  void commit(sql::Database& database, const Write::Ticket& ticket) override {
    if (rows_changed(database) == ticket.rows_changed) {
      database.driver().commit();
      // The reply may rest on the commit of a process that was killed before it wrote the mark.
      note_seen({ticket.id, ticket.count});
      return;
    }
    database.run("UPDATE progress SET count = count + 1");
    database.driver().commit();
    note(ticket.id, ticket.count + 1);
  }

 private:
  static std::int64_t rows_changed(sql::Database& database) {
    return database.integer("SELECT total_changes()");
  }

  bool is_in_order(const Position& position) const {
    return !position.id.empty() && !judge(position);
  }

  // Takes the writers' lock only if the database is out of order.
  void settle(sql::Database& database) {
    const Position position = position_of(database);
    if (position.id.empty() || find_setback(database))
      record(database);
    else
      note_seen(position);
  }

  void record(sql::Database& database) {
    sql::Transaction alone(database, sql::Access::write);
    const Position before = position_of(database);
    if (is_in_order(before)) return;  // another has seen to it
    Position position = identified(database);
    const std::optional<Setback> found = judge(position);
    advance(database, position, found);
    alone.commit();
    note(position.id, position.count);
    announce(found);
    // Else a young database is all in its log, and without that would pass for a new one.
    if (before.id.empty()) database.execute("PRAGMA wal_checkpoint(FULL)");
  }
};

}  // namespace

std::unique_ptr<Tracker> sqlite_tracker(std::filesystem::path state, Hooks hooks) {
  return std::make_unique<SqliteTracker>(std::move(state), std::move(hooks));
}

}  // namespace pairgate::progress
