#include "transport/buffer.hpp"

#include <algorithm>
#include <utility>

#include "base/wipe.hpp"

namespace pairgate::transport {

Buffer& Buffer::operator=(Buffer&& other) noexcept {
  Buffer(std::move(other)).swap(*this);
  return *this;
}

Buffer::~Buffer() {
  if (memory_) wipe(memory_.get(), end_);
}

void Buffer::swap(Buffer& other) noexcept {
  std::swap(memory_, other.memory_);
  std::swap(capacity_, other.capacity_);
  std::swap(begin_, other.begin_);
  std::swap(end_, other.end_);
}

void Buffer::append(std::string_view bytes, std::size_t expected_size) {
  if (bytes.size() > capacity_ - end_) {
    const std::size_t needed = size() + bytes.size();
    Buffer larger;
    larger.capacity_ = needed <= expected_size ? std::min(4 * needed, expected_size)
                                               : std::max(needed, 2 * size());
    // NOLINTNEXTLINE(modernize-avoid-c-arrays)
    larger.memory_ = std::make_unique_for_overwrite<char[]>(larger.capacity_);
    larger.end_ = view().copy(larger.memory_.get(), size());
    swap(larger);
  }
  end_ += bytes.copy(memory_.get() + end_, bytes.size());
}

void Buffer::drop(std::size_t count) {
  begin_ += count;
  if (empty()) *this = {};
}

}  // namespace pairgate::transport
