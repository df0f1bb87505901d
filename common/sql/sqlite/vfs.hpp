// The layer between SQLite and its files. It keeps the checksums that checksums.hpp describes, and
// keeps a checkpoint from running beside another connection's write.
#pragma once

#include <sqlite3.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>

namespace pairgate::sql::vfs {

inline constexpr int checksum_bytes = 8;

// Registers it at the first call.
const char* name();

// What one connection does as it reads its pages.
struct Reading {
  bool fails_on_bad_page = true;
  std::optional<std::int64_t> bad_page;  // the first, counting from 1
  std::function<bool()> goes_on;         // asked before each page, if set
};

// Null for a database in memory.
Reading* reading_of(sqlite3* connection);

// While it lasts, this thread's temporary files go into that folder.
class TemporaryFilesIn {
 public:
  explicit TemporaryFilesIn(const std::filesystem::path& folder);
  TemporaryFilesIn(const TemporaryFilesIn&) = delete;
  TemporaryFilesIn& operator=(const TemporaryFilesIn&) = delete;
  ~TemporaryFilesIn();
};

}  // namespace pairgate::sql::vfs
