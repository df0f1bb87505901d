#pragma once

#include <algorithm>
#include <cstring>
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
  std::string_view take_line(std::size_t limit) {
    const ByteView ahead = peek(limit);
    const auto feed = std::find(ahead.begin(), ahead.end(), '\n');
    const ByteView line = take(feed == ahead.end() ? ahead.size() : feed - ahead.begin() + 1);
    return {reinterpret_cast<const char*>(line.data()), line.size()};
  }

  bool starts_with(std::string_view text) {
    const ByteView ahead = peek(text.size());
    return ahead.size() == text.size() && std::memcmp(ahead.data(), text.data(), text.size()) == 0;
  }

 private:
  void refill(std::size_t size) {
    constexpr std::size_t least_read = 4096;
    if (begin_ > 0) std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
    end_ -= std::exchange(begin_, 0);
    while (end_ < size && !ended_) {
      // It grows as it fills, so that a short message costs little.
      if (end_ == buffer_.size()) buffer_.resize(std::min(4 * end_, size) + least_read);
      const std::size_t count = reader_(std::span(buffer_).subspan(end_));
      if (count > buffer_.size() - end_) throw std::logic_error("a reader overran its buffer");
      end_ += count;
      ended_ = count == 0;
    }
  }

  ByteReader reader_;
  SecretBytes buffer_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  bool ended_ = false;
};

inline ByteReader reader_of(ByteView bytes) {
  return [bytes](std::span<std::uint8_t> out) mutable {
    const std::size_t count = std::min(out.size(), bytes.size());
    std::copy_n(bytes.begin(), count, out.begin());
    bytes = bytes.subspan(count);
    return count;
  };
}

}  // namespace pairgate::ibe
