#include "postgres/array.hpp"

#include "base/packing.hpp"

namespace pairgate::postgres {
namespace {

constexpr int word_size = 4;
constexpr std::size_t length_offset = 12;
constexpr std::uint32_t null_size = 0xffffffff;

void set_word(Bytes& bytes, std::size_t offset, std::size_t number) {
  for (int i = word_size; i-- > 0; number >>= 8)
    bytes[offset + i] = static_cast<std::uint8_t>(number);
}

}  // namespace

void put_value(Bytes& out, const sql::Value& value) {
  if (const auto* number = std::get_if<std::int64_t>(&value)) put_number(out, *number, 8);
  if (const auto* text = std::get_if<std::string_view>(&value)) put_bytes(out, view_of(*text));
  if (const auto* bytes = std::get_if<ByteView>(&value)) put_bytes(out, *bytes);
  if (const auto* encoded = std::get_if<sql::Encoded>(&value)) put_bytes(out, encoded->bytes);
}

Array::Array(Type element) : element_(element) {
  // Its dimensions, flags and type; then its length and first index.
  for (const std::uint32_t word : {1U, 0U, static_cast<std::uint32_t>(element), 0U, 1U})
    put_number(bytes_, word, word_size);
}

void Array::add(const sql::Value& value) {
  const std::size_t start = bytes_.size();
  put_number(bytes_, null_size, word_size);
  put_value(bytes_, value);
  if (!std::holds_alternative<std::monostate>(value))
    set_word(bytes_, start, bytes_.size() - start - word_size);
  set_word(bytes_, length_offset, ++size_);
}

sql::Encoded Array::encoded() const {
  if (element_ == Type::integer) return {1016, bytes_};
  return {element_ == Type::bytes ? 1001U : 1009U, bytes_};
}

}  // namespace pairgate::postgres
