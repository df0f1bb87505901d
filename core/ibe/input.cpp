#include "ibe/input.hpp"

#include <cstring>

namespace pairgate::ibe {

std::string_view Input::take_line(std::size_t limit) {
  const ByteView ahead = peek(limit);
  const auto feed = std::find(ahead.begin(), ahead.end(), '\n');
  const ByteView line = take(feed == ahead.end() ? ahead.size() : feed - ahead.begin() + 1);
  return {reinterpret_cast<const char*>(line.data()), line.size()};
}

bool Input::starts_with(std::string_view text) {
  const ByteView ahead = peek(text.size());
  return ahead.size() == text.size() && std::memcmp(ahead.data(), text.data(), text.size()) == 0;
}

void Input::refill(std::size_t size) {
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

ByteReader reader_of(ByteView bytes) {
  return [bytes](std::span<std::uint8_t> out) mutable {
    const std::size_t count = std::min(out.size(), bytes.size());
    std::copy_n(bytes.begin(), count, out.begin());
    bytes = bytes.subspan(count);
    return count;
  };
}

}  // namespace pairgate::ibe
