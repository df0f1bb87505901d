// A reader's folder: its records until the server has them, and for a time after that, and its copy
// of the schedule. docs/guides/toll/reader.md describes it.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "base/lock.hpp"
#include "protocol/schedule.hpp"
#include "reader/entry.hpp"
#include "reader/plate_keys.hpp"
#include "sql/database.hpp"

namespace pairgate::toll::reader {

struct QueueOptions {
  std::filesystem::path keys;  // the folder of the plates' keys
  std::string clock{};         // the name of a simulated one
  Note note = [](const std::string& /*text*/) {};
  // Past this, the oldest records that the server has are forgotten early.
  std::int64_t most_bytes = std::int64_t{1} << 30;
};

// Safe to share between threads. What a call changes is on disk when it returns. One that meets
// damage saves what it can of the file, and goes on.
class Queue {
 public:
  Queue(const std::filesystem::path& folder, QueueOptions options);

  std::string schedule();
  void save_schedule(std::string_view encoding);
  // The last that the server gave, encoded, or nothing.
  std::string admission();

  // All or none.
  void append(std::span<const Entry> entries);
  // Later records are numbered under a new id, as they are after each start.
  void begin_run();
  // Forgets the plates whose time is up. With `is_now`, the clock is trusted to be right.
  void expire(Seconds passed, bool is_now);

  // A request with the oldest records, or with those that are owed again: at most `most_items` of
  // them and of their broadcasts, but one if there is any and that is not 0. `junk` is the count
  // since the folder was opened.
  v1::UploadRequest front(std::size_t most_items, std::uint64_t junk);
  // Moves the request's records to those that are kept, and queues an identification for each plate
  // that is wanted. If the server has gone back, all that is kept is owed again instead.
  void acknowledge(const Schedule& schedule, const v1::UploadRequest& request,
                   const v1::UploadResponse& response);
  // Forgets the request's records.
  void drop(const v1::UploadRequest& request);

  // Of records that the server has never had.
  std::uint64_t size() const { return size_; }

 private:
  template <class Action>
  auto mending(const Action& action);
  void open();
  void salvage(const std::string& cause);

  v1::Record record_in(const sql::Statement& row);
  void fill(v1::UploadRequest& request, sql::Statement& row, std::size_t most_items);
  bool identify(const v1::Record& passage);
  void note_server(const v1::UploadRequest& request, const v1::UploadResponse& response);
  std::uint64_t remove_sent(const v1::UploadRequest& request);

  const std::filesystem::path folder_;
  const QueueOptions options_;
  FileLock lock_;
  std::mutex mutex_;
  std::unique_ptr<sql::Database> database_;  // null after a failure to open or to mend it
  PlateKeys keys_;
  std::string id_;
  std::optional<std::uint64_t> earlier_junk_;
  v1::Run run_;
  bool has_met_a_copy_ = false;
  std::optional<Seconds> swept_;
  std::atomic<std::uint64_t> size_ = 0;
};

}  // namespace pairgate::toll::reader
