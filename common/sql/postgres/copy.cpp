#include "postgres/copy.hpp"

#include <fmt/format.h>

#include <atomic>
#include <functional>

#include "base/packing.hpp"
#include "openssl/sha256.hpp"

namespace pairgate::postgres {
namespace {

using sql::Database;
using sql::Dialect;
using sql::Statement;
using sql::Value;
using Row = std::span<const Value>;

constexpr std::size_t rows_in_a_batch = 5000;
constexpr std::size_t bytes_in_a_batch = 8 << 20;

std::string names_of(const Table& table) {
  std::string list;
  for (const Column& column : table.columns)
    list += (list.empty() ? "\"" : ", \"") + column.name + '"';
  return list;
}

// Of a set of rows, in whatever order: the sum of their hashes.
class Summary {
 public:
  void add(Row row) {
    buffer_.clear();
    for (const Value& value : row) {
      const std::size_t start = buffer_.size();
      put_value(buffer_, value);
      put_number(buffer_, buffer_.size() - start, 4);
      put_number(buffer_, value.index(), 1);
    }
    unsigned carry = 0;
    for (std::size_t i = 0; const std::uint8_t byte : sha_.add(buffer_).finish()) {
      carry = (carry >> 8) + sum_[i] + byte;
      sum_[i++] = static_cast<std::uint8_t>(carry);
    }
    ++rows_;
  }

  std::uint64_t rows() const { return rows_; }
  bool matches(const Summary& other) const { return rows_ == other.rows_ && sum_ == other.sum_; }

 private:
  openssl::Sha256 sha_;
  std::vector<std::uint8_t> buffer_;
  openssl::Sha256::Digest sum_{};
  std::uint64_t rows_ = 0;
};

Summary scan(Database& database, const std::string& source, const Table& table,
             const std::function<void(Row)>& take) {
  Summary summary;
  std::vector<Value> values(table.columns.size());
  const auto take_all = [&](Statement& rows) {
    const std::uint64_t before = summary.rows();
    for (rows.bind(); rows.next(); take(values)) {
      for (int i = 0; i < std::ssize(values); ++i)
        values[i] = value_in(rows, i, table.columns[i].type);
      summary.add(values);
    }
    return summary.rows() != before;
  };

  const std::string query = "SELECT " + names_of(table) + " FROM " + source;
  if (database.dialect() == Dialect::sqlite) {
    Statement rows(database, query);
    take_all(rows);
    return summary;
  }
  // A prepared FETCH keeps its first cursor's columns, so each needs a name of its own.
  static std::atomic<std::uint64_t> scans = 0;
  const std::string cursor = "scan_" + std::to_string(++scans);
  database.execute("DECLARE " + cursor + " NO SCROLL CURSOR FOR " + query);
  Statement rows(database, "FETCH " + std::to_string(rows_in_a_batch) + ' ' + cursor);
  while (take_all(rows)) {
  }
  database.execute("CLOSE " + cursor);
  return summary;
}

class Inserter {
 public:
  Inserter(Database& database, const Table& table)
      : table_(table),
        takes_arrays_(database.dialect() == Dialect::postgres),
        insert_(database, fmt::format("INSERT INTO {} ({}) {}({})", table.name, names_of(table),
                                      database.either("VALUES ", "SELECT * FROM unnest"),
                                      fmt::join(std::vector(table.columns.size(), '?'), ", "))) {}

  void add(Row row) {
    if (!takes_arrays_) {
      insert(row);
      return;
    }
    for (std::size_t i = arrays_.size(); i < row.size(); ++i)
      arrays_.emplace_back(table_.columns[i].type);
    std::size_t bytes = 0;
    for (std::size_t i = 0; i < row.size(); ++i) {
      arrays_[i].add(row[i]);
      bytes += arrays_[i].byte_size();
    }
    if (arrays_[0].size() >= rows_in_a_batch || bytes >= bytes_in_a_batch) flush();
  }

  void flush() {
    if (arrays_.empty()) return;
    std::vector<Value> values;
    values.reserve(arrays_.size());
    for (const Array& array : arrays_) values.emplace_back(array.encoded());
    insert(values);
    arrays_.clear();
  }

 private:
  void insert(Row values) {
    insert_.bind();
    for (int position = 0; const Value& value : values) insert_.set_value(++position, value);
    insert_.next();
  }

  const Table& table_;
  bool takes_arrays_;
  Statement insert_;
  std::vector<Array> arrays_;
};

}  // namespace

Value value_in(const Statement& row, int index, Type type) {
  if (row.is_null(index)) return {};
  if (type == Type::integer) return row.integer(index);
  const auto bytes = row.view(index);
  if (type == Type::bytes) return bytes;
  return std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size());
}

std::vector<Table> tables_of(Database& sqlite) {
  Statement row(sqlite,
                "SELECT t.name, c.name, c.type FROM sqlite_schema t, pragma_table_info(t.name) c"
                " WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%' ORDER BY t.rowid, c.cid");
  std::vector<Table> tables;
  while (row.next()) {
    if (tables.empty() || tables.back().name != row.text(0)) tables.push_back({row.text(0), {}});
    const std::string declared = row.text(2);
    Type type = Type::bytes;
    if (declared == "INTEGER") type = Type::integer;
    if (declared == "TEXT") type = Type::text;
    tables.back().columns.push_back({row.text(1), type});
  }
  return tables;
}

std::uint64_t copy_rows(Database& from, const std::string& source, Database& to,
                        const Table& table) {
  Inserter inserter(to, table);
  const Summary original = scan(from, source, table, [&](Row row) { inserter.add(row); });
  inserter.flush();
  const Summary copy = scan(to, table.name, table, [](Row /*row*/) {});
  if (!copy.matches(original)) {
    throw sql::Error(sql::Error::Kind::other,
                     "the copy of the table " + table.name + " differs from the original");
  }
  return copy.rows();
}

}  // namespace pairgate::postgres
