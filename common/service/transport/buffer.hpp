#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

namespace pairgate::transport {

// Bytes that are added at the back and dropped from the front. Any may be secret, so its memory is
// wiped before it is freed.
class Buffer {
 public:
  Buffer() = default;
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer&& other) noexcept;
  ~Buffer();

  std::string_view view() const { return {memory_.get() + begin_, size()}; }
  std::size_t size() const { return end_ - begin_; }
  bool empty() const { return size() == 0; }
  std::size_t capacity() const { return capacity_; }

  // It grows with what has come, and past `expected_size` only if it must.
  void append(std::string_view bytes, std::size_t expected_size = 0);
  // Dropping the last byte frees the memory.
  void drop(std::size_t count);

 private:
  void swap(Buffer& other) noexcept;

  std::unique_ptr<char[]> memory_;  // NOLINT(modernize-avoid-c-arrays): a vector would zero it
  std::size_t capacity_ = 0;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
};

}  // namespace pairgate::transport
