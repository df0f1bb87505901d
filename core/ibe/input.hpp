#pragma once

#include <algorithm>
#include <utility>

#include "base/wipe.hpp"
#include "pairgate/ibe.hpp"

namespace pairgate::ibe {

// A reader that can be looked ahead in. A view ends at the next call.
class Input {
 public:
  explicit Input(ByteReader reader) : reader_(std::move(reader)) {}

  // Shorter than `size` only at the end.
  ByteView peek(std::size_t size) {
    if (end_ - begin_ < size && !ended_) refill(size);
    return ByteView(buffer_).subspan(begin_, std::min(size, end_ - begin_));
  }

  ByteView take(std::size_t size) {
    const ByteView taken = peek(size);
    begin_ += taken.size();
    return taken;
  }

  // Up to and with the next line feed, if that is within `limit` bytes. Otherwise those bytes.
  std::string_view take_line(std::size_t limit);
  bool starts_with(std::string_view text);

 private:
  void refill(std::size_t size);

  ByteReader reader_;
  SecretBytes buffer_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  bool ended_ = false;
};

ByteReader reader_of(ByteView bytes);

}  // namespace pairgate::ibe
