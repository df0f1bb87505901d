// A mark is a small file of numbers that only rise. Processes may share one.
#pragma once

#include <cstdint>
#include <filesystem>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/bytes.hpp"

namespace pairgate::progress {

using Numbers = std::vector<std::int64_t>;

Bytes encode_mark(const Numbers& numbers);
// Nothing unless it is whole, and has at least one number.
std::optional<Numbers> decode_mark(ByteView bytes);

// A database's own mark. Its replicas' marks have a dot and a name added. Empty if `state` is.
std::filesystem::path mark_file(const std::filesystem::path& state, ByteView id);
// False if it cannot be made.
bool make_folder_for(const std::filesystem::path& file);

// Nothing if it is missing, unreadable or torn.
std::optional<Numbers> read_mark(const std::filesystem::path& file);

// Safe to share between threads. A failure must not undo a commit, so it is only remembered.
class MarkWriter {
 public:
  // Each number becomes the greater of itself and the one in the file. It does not wait for the
  // disk: a mark that lags is harmless.
  void raise(const std::filesystem::path& file, const Numbers& numbers);
  // Makes durable what has been raised since the last time.
  void sync();
  // Until the file that failed is written again.
  std::optional<std::string> problem() const;

 private:
  mutable std::mutex mutex_;
  std::set<std::filesystem::path> unsynced_;
  std::filesystem::path failed_;
  int error_ = 0;
};

}  // namespace pairgate::progress
