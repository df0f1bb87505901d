#include "store/spent_sums.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "postgres/array.hpp"
#include "postgres/partition.hpp"
#include "store/schema.hpp"

namespace pairgate::store {
namespace {

using sql::Database;
using sql::Statement;

// So that SQL can add two without an overflow.
constexpr std::uint64_t sum_mask = (std::uint64_t{1} << 62) - 1;
constexpr std::int64_t rows_in_a_step = 32'768;
// Advisory locks from this number on stand for shares. It is past postgres::Lock's.
constexpr int first_share_lock = 1 << 20;

// SplitMix64's finalizer. These sums are stored, so it never changes. They guard against accidents
// and not against an author, who could as well rewrite the sums.
std::uint64_t mixed(std::uint64_t word) {
  word = (word ^ (word >> 30)) * 0xbf58'476d'1ce4'e5b9;
  word = (word ^ (word >> 27)) * 0x94d0'49bb'1331'11eb;
  return word ^ (word >> 31);
}

std::uint64_t absorbed(std::uint64_t state, ByteView bytes) {
  static_assert(std::endian::native == std::endian::little);
  state += bytes.size();
  for (std::size_t at = 0; at < bytes.size(); at += sizeof state) {
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes[at], std::min(sizeof word, bytes.size() - at));
    state = mixed(state ^ word);
  }
  return state;
}

std::string spent_query(const Database& database, std::int64_t key, int first, int end) {
  const auto bound = [&](const char* sign, int bucket) {
    return fmt::format(" AND token {} {}{:02x}'", sign, database.either("x'", "'\\x"), bucket);
  };
  const std::string rows =
      fmt::format(" WHERE key = {}{}{} ORDER BY key, token", key,
                  first == 0 ? "" : bound(">=", first), end == bucket_count ? "" : bound("<", end));
  // In SQLite the table is its own index, so rows that are in order can all be found.
  if (database.dialect() == sql::Dialect::sqlite)
    return "SELECT token, spender, key FROM spent" + rows;
  return fmt::format(
      "SELECT token, spender, coalesce((SELECT key FROM {0} found"
      " WHERE found.key = {1} AND found.token = listed.token LIMIT 1), -1) FROM {0} listed{2}",
      postgres::partition("spent", key), key, rows);
}

// Of the rows themselves.
SpentSums summed(Database& database, std::int64_t key, int first, int end, const Pulse& pulse,
                 std::int64_t* count = nullptr) {
  SpentSums sums;
  Bytes last;
  scan(database, "spent_rows", spent_query(database, key, first, end), pulse,
       [&](const Statement& row) {
         const ByteView token = row.view(0);
         const bool follows =
             std::lexicographical_compare(last.begin(), last.end(), token.begin(), token.end());
         if (!follows || token[0] < first || token[0] >= end || row.integer(2) != key)
           found_damage("a spent token is not where a lookup would find it");
         last.assign(token.begin(), token.end());
         sums.add(key, last, row.view(1));
         if (count) ++*count;
       });
  return sums;
}

}  // namespace

void SpentSums::Sum::add(std::int64_t rows, std::uint64_t more) {
  count = static_cast<std::int64_t>((static_cast<std::uint64_t>(count) + rows) & sum_mask);
  value = static_cast<std::int64_t>((value + more) & sum_mask);
}

void SpentSums::add(std::int64_t key, ByteView token, ByteView spender) {
  sums_[{key, token[0]}].add(1, absorbed(absorbed(0, token), spender));
}

void SpentSums::add_to(Database& database) const {
  if (sums_.empty()) return;
  static const std::string or_add = fmt::format(
      " ON CONFLICT (key, bucket, share) DO UPDATE SET count = spent_sums.count + excluded.count,"
      " sum = (spent_sums.sum + excluded.sum) & {}",
      sum_mask);
  if (database.dialect() == sql::Dialect::sqlite) {
    Statement add(database, "INSERT INTO spent_sums VALUES (?, ?, 0, ?, ?)" + or_add);
    for (const auto& [place, sum] : sums_) add.run(place.first, place.second, sum.count, sum.value);
    return;
  }
  std::vector columns(4, postgres::Array(postgres::Type::integer));
  for (const auto& [place, sum] : sums_) {
    columns[0].add(place.first);
    columns[1].add(std::int64_t{place.second});
    columns[2].add(sum.count);
    columns[3].add(sum.value);
  }
  // A transaction takes the first share of the rows that no other has.
  static const std::string add = fmt::format(
      "INSERT INTO spent_sums SELECT key, bucket, (SELECT n FROM generate_series(0, 1023) n"
      " WHERE pg_try_advisory_xact_lock({}, {} + n) LIMIT 1), count, sum"
      " FROM unnest(?, ?, ?, ?) added (key, bucket, count, sum){}",
      postgres_schema().application_id, first_share_lock, or_add);
  database.run(add, columns[0].encoded(), columns[1].encoded(), columns[2].encoded(),
               columns[3].encoded());
}

SpentSums SpentSums::stored(Database& database, std::int64_t key, int first, int& end) {
  SpentSums found;
  Statement row(database,
                "SELECT bucket, count, sum FROM spent_sums"
                " WHERE key = ? AND bucket >= ? AND bucket < ? ORDER BY bucket");
  std::uint64_t rows = 0;
  for (row.bind(key, first, end); row.next();) {
    const std::int64_t bucket = row.integer(0);
    if (bucket < first || bucket >= end) found_damage("the sums of spent tokens are out of order");
    const std::pair place(key, static_cast<int>(bucket));
    if (rows >= rows_in_a_step && bucket > found.sums_.rbegin()->first.second) {
      end = place.second;
      break;
    }
    found.sums_[place].add(row.integer(1), row.integer(2));
    rows += row.integer(1);
  }
  return found;
}

int check_spent(Database& database, std::int64_t key, int bucket, const Pulse& pulse) {
  const std::int64_t unsummed = database.integer(
      "SELECT coalesce(min(bucket), ?) FROM unsummed WHERE key = ?", bucket_count, key);
  if (bucket >= unsummed) {
    summed(database, key, bucket, bucket_count, pulse);
    return bucket_count;
  }
  int end = static_cast<int>(std::min<std::int64_t>(unsummed, bucket_count));
  const SpentSums expected = SpentSums::stored(database, key, bucket, end);
  if (summed(database, key, bucket, end, pulse) != expected)
    found_damage("the spent tokens do not match their sums");
  return end;
}

bool has_unsummed(Database& database) {
  return database.integer("SELECT EXISTS (SELECT 1 FROM unsummed)") != 0;
}

bool sum_some(Database& database, const Pulse& pulse) {
  const auto next =
      database.query("SELECT key, bucket FROM unsummed ORDER BY key LIMIT 1")
          .first([](const Statement& row) { return std::pair(row.integer(0), row.integer(1)); });
  if (!next) return false;
  const auto [key, first] = *next;
  if (first < 0 || first >= bucket_count) found_damage("the sums of spent tokens are out of order");
  // The first bucket shows how many make a step.
  int end = static_cast<int>(first);
  for (std::int64_t rows = 0, width = 1; end < bucket_count && rows < rows_in_a_step; width *= 16) {
    const int start = end;
    const std::int64_t room = rows == 0 ? width : (start - first) * rows_in_a_step / rows;
    end = static_cast<int>(std::min<std::int64_t>(start + std::min(width, room), bucket_count));
    const SpentSums sums = summed(database, key, start, end, pulse, &rows);
    database.run("DELETE FROM spent_sums WHERE key = ? AND bucket >= ? AND bucket < ?", key, start,
                 end);
    sums.add_to(database);
  }
  database.run("DELETE FROM unsummed WHERE key = ?", key);
  if (end < bucket_count) database.run("INSERT INTO unsummed VALUES (?, ?)", key, end);
  return true;
}

}  // namespace pairgate::store
