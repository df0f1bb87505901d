#pragma once

#include <filesystem>
#include <string_view>

#include "base/file_descriptor.hpp"

namespace pairgate::telemetry {

// An open file that lines are added to. Calls throw std::system_error.
class AppendFile {
 public:
  // Makes it, for its owner only, if it is missing.
  explicit AppendFile(const std::filesystem::path& file);

  // If it fails part of the way, later lines are still whole. One thread at a time.
  void append(std::string_view lines);
  void sync() const;
  // False once it has been moved or removed.
  bool is_at(const std::filesystem::path& file) const;

 private:
  bool take_back(std::size_t bytes) const;

  FileDescriptor file_;
  bool mid_line_ = false;
};

}  // namespace pairgate::telemetry
