#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>

namespace pairgate::cmdline {

class ByteSource {
 public:
  virtual ~ByteSource() = default;
  // Waits for at least one byte, and returns how many it stored: 0 means the end.
  virtual std::size_t read(std::span<char> buffer) = 0;
};

// A file, a pipe, or standard input. Failures are FileErrors.
class FileSource final : public ByteSource {
 public:
  // The path "-" is standard input.
  explicit FileSource(const std::string& path);
  FileSource(const FileSource&) = delete;
  FileSource& operator=(const FileSource&) = delete;
  ~FileSource() override;

  std::size_t read(std::span<char> buffer) override;

  // Has read() call `action` many times a second while a pipe keeps it waiting.
  void while_waiting(std::function<void()> action) { while_waiting_ = std::move(action); }

  // From 0 to 1, if the size is known.
  std::optional<double> share_read() const;

 private:
  int descriptor_;
  std::uint64_t size_ = 0;
  std::uint64_t position_ = 0;
  std::function<void()> while_waiting_;
};

}  // namespace pairgate::cmdline
