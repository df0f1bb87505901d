#pragma once

#include <filesystem>
#include <string_view>

namespace pairgate::telemetry {

// An open file that lines are added to. Calls throw std::system_error.
class LineFile {
 public:
  // Makes it, for its owner only, if it is missing.
  explicit LineFile(const std::filesystem::path& file);
  LineFile(const LineFile&) = delete;
  LineFile& operator=(const LineFile&) = delete;
  ~LineFile();

  // If it fails part of the way, later lines are still whole. One thread at a time.
  void append(std::string_view lines);
  void sync() const;
  // False once it has been moved or removed.
  bool is_at(const std::filesystem::path& file) const;

 private:
  bool take_back(std::size_t bytes) const;

  int descriptor_;
  bool mid_line_ = false;
};

}  // namespace pairgate::telemetry
