#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "sql/driver.hpp"

namespace pairgate::postgres {

// PostgreSQL's own numbers for them.
enum class Type : std::uint32_t { bytes = 17, integer = 20, text = 25 };

inline void put_big_endian(std::vector<std::uint8_t>& out, std::uint64_t number, int size) {
  while (size-- > 0) out.push_back(static_cast<std::uint8_t>(number >> (8 * size)));
}

// Appends its binary form, which for NULL is nothing.
inline void put_value(std::vector<std::uint8_t>& out, const sql::Value& value) {
  using Bytes = std::span<const std::uint8_t>;
  const auto put = [&](const auto& run) { out.insert(out.end(), run.begin(), run.end()); };
  if (const auto* number = std::get_if<std::int64_t>(&value)) put_big_endian(out, *number, 8);
  if (const auto* text = std::get_if<std::string_view>(&value)) put(*text);
  if (const auto* bytes = std::get_if<Bytes>(&value)) put(*bytes);
  if (const auto* encoded = std::get_if<sql::Encoded>(&value)) put(encoded->bytes);
}

// Many values as one parameter, so that a batch costs one statement.
class Array {
 public:
  explicit Array(Type element) : element_(element) {
    // Its dimensions, flags and type; then its length and first index.
    for (const std::uint32_t word : {1U, 0U, static_cast<std::uint32_t>(element), 0U, 1U})
      put_big_endian(bytes_, word, word_size);
  }

  void add(const sql::Value& value) {
    const std::size_t start = bytes_.size();
    put_big_endian(bytes_, null_size, word_size);
    put_value(bytes_, value);
    if (!std::holds_alternative<std::monostate>(value))
      set_word(start, bytes_.size() - start - word_size);
    set_word(length_offset, ++size_);
  }

  std::size_t size() const { return size_; }
  std::size_t byte_size() const { return bytes_.size(); }

  sql::Encoded encoded() const {
    if (element_ == Type::integer) return {1016, bytes_};
    return {element_ == Type::bytes ? 1001U : 1009U, bytes_};
  }

 private:
  static constexpr int word_size = 4;
  static constexpr std::size_t length_offset = 12;
  static constexpr std::uint32_t null_size = 0xffffffff;

  void set_word(std::size_t offset, std::size_t number) {
    for (int i = word_size; i-- > 0; number >>= 8)
      bytes_[offset + i] = static_cast<std::uint8_t>(number);
  }

  Type element_;
  std::size_t size_ = 0;
  std::vector<std::uint8_t> bytes_;
};

}  // namespace pairgate::postgres
