// The tokens that lost units have surrendered. On PostgreSQL, a batch is one statement.
#pragma once

#include <algorithm>

#include "postgres/array.hpp"
#include "toll_store/store.hpp"

namespace pairgate::toll::backend {

// Calls `run` with each message for SQLite, or with one array of them all.
template <class Run>
void for_messages(Books& books, std::span<const Digest> messages, const Run& run) {
  if (books.dialect() == sql::Dialect::sqlite) {
    for (const Digest& message : messages) run(message);
    return;
  }
  postgres::Array all(postgres::Type::bytes);
  for (const Digest& message : messages) all.add(ByteView(message));
  run(all.encoded());
}

inline void block_tokens(Books& books, std::uint32_t period, std::span<const Digest> messages,
                         std::int64_t vehicle) {
  sql::Statement block(
      books, books.either("INSERT INTO blocked VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
                          "INSERT INTO blocked SELECT ?, unnest(?), ? ON CONFLICT DO NOTHING"));
  for_messages(books, messages, [&](const auto& some) { block.run(period, some, vehicle); });
}

// For those that are blocked, since when.
inline std::map<Digest, Seconds> lost_times(Books& books, std::uint32_t period,
                                            std::span<const Digest> messages) {
  const std::string sql =
      std::string(
          "SELECT message, lost_time FROM blocked CROSS JOIN vehicles ON id = vehicle"
          " WHERE period = ? AND message = ") +
      books.either("?", "ANY(?)");
  sql::Statement row(books, sql.c_str());
  std::map<Digest, Seconds> times;
  for_messages(books, messages, [&](const auto& some) {
    for (row.bind(period, some); row.next();) {
      Digest message{};
      std::copy_n(row.view(0).begin(), sizeof message, message.begin());
      times[message] = row.integer(1);
    }
  });
  return times;
}

}  // namespace pairgate::toll::backend
