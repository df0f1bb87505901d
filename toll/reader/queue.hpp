// A reader's folder: its records until the server has them, and its copy of the schedule.
// docs/guides/toll/reader.md describes it.
#pragma once

#include <atomic>
#include <mutex>

#include "base/lock.hpp"
#include "reader/entry.hpp"
#include "reader/plate_keys.hpp"
#include "sql/database.hpp"

namespace pairgate::toll::reader {

// Safe to share between threads. What a call changes is on disk when it returns.
class Queue {
 public:
  explicit Queue(const std::filesystem::path& folder);

  std::string schedule();
  void save_schedule(std::string_view encoding);

  // All or none.
  void append(std::span<const Entry> entries);
  // Forgets the plates whose time is up.
  void expire(Seconds now);

  // A request with the oldest records: at most `most_items` of them and of their broadcasts, but
  // one if there is any and that is not 0. `junk` is the count since the folder was opened.
  v1::UploadRequest front(std::size_t most_items, std::uint64_t junk);
  // Removes the request's records, and queues an identification for each plate that is wanted.
  void acknowledge(const v1::UploadRequest& request, const v1::UploadResponse& response);

  std::uint64_t size() const { return size_; }

 private:
  bool restore(const sql::Statement& row, v1::Record& record) const;
  bool identify(const v1::Record& passage);
  bool destroy_if_unused(const std::string& key);

  FileLock lock_;
  std::mutex mutex_;
  sql::Database database_;
  PlateKeys keys_;
  std::string id_;
  std::uint64_t earlier_junk_ = 0;
  std::atomic<std::uint64_t> size_ = 0;
};

}  // namespace pairgate::toll::reader
