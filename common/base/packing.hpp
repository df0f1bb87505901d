// The fields of our binary formats: big-endian numbers, and strings behind their lengths.
#pragma once

#include <string>
#include <string_view>

#include <stdexcept>

#include "base/bytes.hpp"

namespace pairgate {

template <class Buffer>
void put_bytes(Buffer& out, ByteView bytes) {
  out.insert(out.end(), bytes.begin(), bytes.end());
}

template <class Buffer>
void put_number(Buffer& out, std::uint64_t number, std::size_t size) {
  while (size-- > 0) out.push_back(static_cast<std::uint8_t>(number >> (8 * size)));
}

// Behind a length of two bytes. Throws std::invalid_argument if it is too long for that.
template <class Buffer>
void put_field(Buffer& out, ByteView field) {
  if (field.size() > UINT16_MAX) throw std::invalid_argument("a field has more than 65,535 bytes");
  put_number(out, field.size(), 2);
  put_bytes(out, field);
}

inline std::uint64_t number_in(ByteView bytes) {
  std::uint64_t number = 0;
  for (const std::uint8_t byte : bytes) number = number << 8 | byte;
  return number;
}

// Reads those fields back. Throws std::invalid_argument, starting with `what`, at the end.
class Unpacker {
 public:
  Unpacker(ByteView bytes, std::string_view what) : rest_(bytes), what_(what) {}

  ByteView take(std::size_t size) {
    if (size > rest_.size()) throw std::invalid_argument(std::string(what_) + " is cut short");
    const ByteView taken = rest_.first(size);
    rest_ = rest_.subspan(size);
    return taken;
  }

  std::uint64_t number(std::size_t size) { return number_in(take(size)); }
  ByteView field() { return take(number(2)); }

  void expect_end() const {
    if (!rest_.empty()) throw std::invalid_argument(std::string(what_) + " has bytes past its end");
  }

 private:
  ByteView rest_;
  std::string_view what_;
};

}  // namespace pairgate
