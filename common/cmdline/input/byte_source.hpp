#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/file_descriptor.hpp"
#include "cmdline/errors.hpp"

namespace pairgate::cmdline {

// For a value of errno.
FileError unreadable(int error);

class ByteSource {
 public:
  virtual ~ByteSource() = default;
  // Waits for at least one byte, and returns how many it stored: 0 means the end.
  virtual std::size_t read(std::span<char> buffer) = 0;
};

// Text that is in memory already, and outlives this.
class ViewSource final : public ByteSource {
 public:
  explicit ViewSource(std::string_view text) : rest_(text) {}
  std::size_t read(std::span<char> buffer) override;

 private:
  std::string_view rest_;
};

// A file, a pipe, or standard input. Failures are FileErrors.
class FileSource final : public ByteSource {
 public:
  // The path "-" is standard input.
  explicit FileSource(const std::string& path);

  std::size_t read(std::span<char> buffer) override;

  // Has read() call `action` many times a second while a pipe keeps it waiting.
  void while_waiting(std::function<void()> action) { while_waiting_ = std::move(action); }

  // From 0 to 1, if the size is known.
  std::optional<double> share_read() const;

 private:
  FileDescriptor file_;
  std::uint64_t size_ = 0;
  std::uint64_t position_ = 0;
  std::function<void()> while_waiting_;
};

}  // namespace pairgate::cmdline
