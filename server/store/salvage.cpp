#include "store/salvage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "base/files.hpp"
#include "postgres/copy.hpp"
#include "sqlite/checksums.hpp"
#include "store/schema.hpp"

namespace pairgate::store {
namespace {

namespace fs = std::filesystem;
using sql::Database;
using sql::Statement;

// Returns whether it ran to its end. Damage to the schema shows as a table that is missing.
template <class Action>
bool despite_damage(const Action& action) {
  try {
    return action();
  } catch (const sql::Error& error) {
    const bool is_in_schema = std::string_view(error.what()).starts_with("no such ");
    if (error.kind() != sql::Error::Kind::corrupt && !is_in_schema) throw;
    return false;
  }
}

// What stands in for a value on a bad page, where a wrong one could not be told or undone.
std::string doubted(const std::string& table, const std::string& column) {
  if (table == "keys" && column == "version_count") return "0";
  if (table == "token_keys" && column == "issued") return "0";
  if (table == "token_keys" && column == "standing")
    return std::to_string(static_cast<int>(keys::Standing::suspended));
  return '"' + column + '"';
}

bool is_worth_doubting(const std::string& table) {
  constexpr std::array<std::string_view, 6> remade{"anchors",  "meters",     "progress",
                                                   "setbacks", "spent_sums", "unsummed"};
  return std::ranges::count(remade, table) == 0;
}

class TableSalvage {
 public:
  TableSalvage(Database& from, Database& to, const postgres::Table& table, bool is_doubted)
      : from_(from),
        to_(to),
        table_(table),
        insert_(to, fmt::format("INSERT OR IGNORE INTO {} VALUES ({})", table.name,
                                fmt::join(std::vector(table.columns.size(), '?'), ", "))),
        order_(to.query("SELECT '\"' || name || '\"' FROM pragma_table_info(?) WHERE pk > 0"
                        " ORDER BY pk",
                        table.name)
                   .all(sql::first_column<std::string>)) {
    std::vector<std::string> columns;
    columns.reserve(table.columns.size());
    for (const postgres::Column& column : table.columns)
      columns.push_back(is_doubted ? doubted(table.name, column.name) : '"' + column.name + '"');
    select_ = fmt::format("SELECT {} FROM {} WHERE ", fmt::join(columns, ", "), table.name);
    if (order_.empty()) order_ = {"rowid"};
  }

  // Returns whether it has read every row.
  bool run() {
    if (take_from_both_ends("1")) return true;
    // Between two bad pages there may be good ones.
    if (table_.name == "spent") take_spends();
    if (table_.name == "versions" || table_.name == "secrets") {
      for (const std::string& name :
           to_.query("SELECT quote(name) FROM keys").all(sql::first_column<std::string>))
        take_from_both_ends("name = " + name);
    }
    return false;
  }

 private:
  void take_spends() {
    for (const std::int64_t key : to_.query("SELECT position FROM token_keys WHERE standing <> 3")
                                      .all(sql::first_column<std::int64_t>)) {
      if (take(fmt::format("key = {}", key), "")) continue;
      for (int start = 0; start < 0x1000; ++start) {
        take_from_both_ends(fmt::format(
            "key = {0} AND token BETWEEN x'{1:03x}0' AND x'{1:03x}{2:f<29}'", key, start, ""));
      }
    }
  }

  bool take_from_both_ends(const std::string& condition) {
    if (take(condition, "")) return true;
    take(condition, " DESC");
    return false;
  }

  bool take(const std::string& condition, const std::string& direction) {
    std::optional<Statement> rows;
    const auto start = [&] {
      rows.emplace(from_, fmt::format("{}{} ORDER BY {}{}", select_, condition,
                                      fmt::join(order_, direction + ", "), direction));
      return true;
    };
    if (!despite_damage(start)) return false;
    bool has_row = false;
    const auto step = [&] {
      has_row = rows->next();
      return true;
    };
    while (despite_damage(step)) {
      if (!has_row) return true;
      put(*rows);
    }
    return false;
  }

  void put(const Statement& row) {
    insert_.bind();
    for (int i = 0; const postgres::Column& column : table_.columns) {
      insert_.set_value(i + 1, postgres::value_in(row, i, column.type));
      ++i;
    }
    insert_.next();
  }

  Database& from_;
  Database& to_;
  const postgres::Table& table_;
  Statement insert_;
  std::vector<std::string> order_;
  std::string select_;
};

std::optional<Database> open_damaged(const fs::path& file, sql::BadPage bad_page) {
  std::optional<Database> database;
  const bool is_open = despite_damage([&] {
    database = sql::open_for_salvage(file, bad_page);
    database->integer("SELECT count(*) FROM (SELECT 1 FROM sqlite_schema LIMIT 1)");
    return true;
  });
  if (!is_open) database.reset();
  return database;
}

}  // namespace

DraftDatabase::DraftDatabase(fs::path name) : name_(std::move(name)) { discard(); }

DraftDatabase::~DraftDatabase() {
  database_.reset();
  discard();
}

void DraftDatabase::discard() const {
  std::error_code ignored;
  for (const char* suffix : {"", "-journal"}) fs::remove(name_.string() + suffix, ignored);
}

Database& DraftDatabase::open(std::size_t version) {
  const sql::Schema wanted{schema().application_id, schema().migrations.first(version)};
  if (!database_) {
    database_ =
        std::make_unique<Database>(sql::open_database(name_, wanted, sql::Journal::rollback));
    database_->execute(
        "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA foreign_keys = OFF");
  }
  sql::migrate(*database_, wanted);
  return *database_;
}

void DraftDatabase::finish() {
  database_.reset();
  sync_if_possible(name_);
}

void DraftDatabase::replace(const fs::path& file) const {
  const fs::path folder = fs::absolute(file).parent_path();
  // A log that stayed would be taken for the new file's.
  for (const char* suffix : {"-wal", "-shm", "-journal"}) fs::remove(file.string() + suffix);
  sync_folder(folder);
  fs::rename(name_, file);
  sync_folder(folder);
}

std::optional<std::string> damage_in(const fs::path& file) {
  try {
    Database database = sql::open_sqlite(file);
    sql::check_pages(database);
    sql::check_integrity(database);
    return std::nullopt;
  } catch (const sql::Error& error) {
    if (error.kind() != sql::Error::Kind::corrupt) throw;
    return error.what();
  }
}

bool salvage(const fs::path& file, DraftDatabase& draft) {
  const auto newest = std::ssize(schema().migrations);
  std::optional<Database> lenient =
      sql::is_blank(file) ? std::nullopt : open_damaged(file, sql::BadPage::note);
  const std::int64_t version = lenient ? lenient->integer("PRAGMA user_version") : newest;
  Database& copy = draft.open(version >= 1 && version <= newest ? version : newest);
  if (!lenient) return false;
  std::optional<Database> strict = open_damaged(file, sql::BadPage::fail);

  sql::Transaction filling(copy, sql::Access::write);
  for (const postgres::Table& table : postgres::tables_of(copy)) {
    copy.execute("DELETE FROM " + table.name);
    // A wrong spend does no harm, so the largest table is read only once.
    const bool needs_care = strict && table.name != "spent";
    if (needs_care && TableSalvage(*strict, copy, table, /*is_doubted=*/false).run()) continue;
    if (is_worth_doubting(table.name))
      TableSalvage(*lenient, copy, table, /*is_doubted=*/true).run();
  }
  filling.commit();
  return true;
}

}  // namespace pairgate::store
