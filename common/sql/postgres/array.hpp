#pragma once

#include "base/bytes.hpp"
#include "sql/driver.hpp"

namespace pairgate::postgres {

// PostgreSQL's own numbers for them.
enum class Type : std::uint32_t { bytes = 17, integer = 20, text = 25 };

// Appends its binary form, which for NULL is nothing.
void put_value(Bytes& out, const sql::Value& value);

// Many values as one parameter, so that a batch costs one statement.
class Array {
 public:
  explicit Array(Type element);

  void add(const sql::Value& value);
  std::size_t size() const { return size_; }
  std::size_t byte_size() const { return bytes_.size(); }
  sql::Encoded encoded() const;

 private:
  Type element_;
  std::size_t size_ = 0;
  Bytes bytes_;
};

}  // namespace pairgate::postgres
