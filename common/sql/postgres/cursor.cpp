#include "postgres/cursor.hpp"

#include <algorithm>
#include <charconv>

#include "postgres/array.hpp"
#include "postgres/connection.hpp"

namespace pairgate::postgres {
namespace {

constexpr Oid numeric_type = 1700;

std::int64_t signed_number(ByteView bytes) {
  std::uint64_t number = bytes.empty() || bytes[0] < 0x80 ? 0 : ~std::uint64_t{0};
  for (const std::uint8_t byte : bytes) number = number << 8 | byte;
  return static_cast<std::int64_t>(number);
}

// A sum comes so: the count of its digits, the first one's exponent, its sign and its scale; and
// then those digits, in base 10,000.
std::int64_t whole_numeric(ByteView bytes) {
  const auto word = [&](std::int64_t index) { return signed_number(bytes.subspan(2 * index, 2)); };
  const std::int64_t sign = word(2) == 0 ? 1 : -1;
  std::int64_t number = 0;
  for (std::int64_t i = 0; i <= word(1); ++i) {
    if (__builtin_mul_overflow(number, 10'000, &number) ||
        __builtin_add_overflow(number, i < word(0) ? sign * word(4 + i) : 0, &number))
      throw sql::Error(sql::Error::Kind::other, "integer overflow");
  }
  return number;
}

Oid type_of(const sql::Value& value) {
  if (const auto* encoded = std::get_if<sql::Encoded>(&value)) return encoded->type;
  if (std::holds_alternative<std::int64_t>(value)) return static_cast<Oid>(Type::integer);
  if (std::holds_alternative<std::string_view>(value)) return static_cast<Oid>(Type::text);
  return std::holds_alternative<ByteView>(value) ? static_cast<Oid>(Type::bytes) : 0;
}

class PostgresCursor final : public sql::Cursor {
 public:
  PostgresCursor(Connection& connection, const char* sql) : connection_(connection), sql_(sql) {}

  void restart() override { rows_.reset(); }

  void set(int position, const sql::Value& value) override {
    if (position > std::ssize(parameters_)) parameters_.resize(position);
    Parameter& parameter = parameters_[position - 1] = {type_of(value)};
    if (parameter.type != 0) put_value(parameter.bytes.emplace(), value);
  }

  bool next() override {
    if (!rows_) {
      rows_ = connection_.query(sql_, parameters_);
      row_ = -1;
    }
    row_ = std::min(row_ + 1, PQntuples(rows_.get()));
    return row_ < PQntuples(rows_.get());
  }

  bool is_null(int column) const override { return PQgetisnull(rows_.get(), row_, column) != 0; }

  std::int64_t integer(int column) const override {
    if (is_null(column)) return 0;
    return PQftype(rows_.get(), column) == numeric_type ? whole_numeric(raw(column))
                                                        : signed_number(raw(column));
  }

  ByteView view(int column) const override {
    if (is_null(column) || PQftype(rows_.get(), column) != static_cast<Oid>(Type::integer))
      return raw(column);
    return digits_[column] = bytes_of(std::to_string(integer(column)));
  }

 private:
  ByteView raw(int column) const {
    return {reinterpret_cast<const std::uint8_t*>(PQgetvalue(rows_.get(), row_, column)),
            static_cast<std::size_t>(PQgetlength(rows_.get(), row_, column))};
  }

  Connection& connection_;
  std::string sql_;
  std::vector<Parameter> parameters_;
  Result rows_{nullptr, PQclear};
  int row_ = -1;
  mutable std::map<int, std::vector<std::uint8_t>> digits_;
};

}  // namespace

std::string translated(std::string_view sql) {
  constexpr std::string_view index_hint = " INDEXED BY ";
  constexpr std::string_view order_hint = " CROSS ";
  std::string out;
  for (int highest = 0; !sql.empty();) {
    std::size_t used = 1;
    if (sql[0] == '?') {
      int number = highest + 1;
      used = std::from_chars(sql.begin() + 1, sql.end(), number).ptr - sql.begin();
      highest = std::max(highest, number);
      out += '$' + std::to_string(number);
    } else if (sql.starts_with(index_hint)) {
      used = sql.find(' ', index_hint.size());
    } else if (sql.starts_with(order_hint)) {
      used = order_hint.size() - 1;
    } else {
      if (sql[0] == '\'') used = std::min(sql.find('\'', 1), sql.size()) + 1;
      out += sql.substr(0, used);
    }
    sql.remove_prefix(std::min(used, sql.size()));
  }
  return out;
}

std::unique_ptr<sql::Cursor> cursor_on(Connection& connection, const char* sql) {
  return std::make_unique<PostgresCursor>(connection, sql);
}

}  // namespace pairgate::postgres
