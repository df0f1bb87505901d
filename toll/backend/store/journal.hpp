// What the toll has withdrawn, kept outside the books, so that a setback does not bring it back.
#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "protocol/basics.hpp"

namespace pairgate::sql {
class Database;
}

namespace pairgate::toll::backend {

// A later one with the same kind and key replaces it.
struct JournalEntry {
  enum class Kind {
    credential = 1,  // by its digest: `number` is 1 if it is withdrawn; or its reader's name
    unit = 3,        // by a vehicle's public id: the digest of the unit that used its code
    ending = 4,      // by the same: when its enrolment ended
    loss = 5,        // by the same: since when its unit is lost
    numbers = 6,     // with no key: the last number that a recovery skipped to
    stamp = 7,       // with no key: what the books know this journal by
  };

  Kind kind = Kind::credential;
  Bytes key{};
  Bytes value{};
  std::int64_t number = 0;
};

// Safe to share between threads and processes. Calls throw sql::Error.
class Journal {
 public:
  // Makes it if it is missing. One that is damaged is set aside, and begun again.
  explicit Journal(const std::filesystem::path& file);
  ~Journal();

  // Of the books with this id.
  static std::filesystem::path file_in(const std::filesystem::path& state, ByteView id);
  // Makes a copy, for books that go their own way. Neither is whole after that, since an older
  // backup may be restored in the place of either.
  void branch(const std::filesystem::path& file);

  // Whether it has had everything since begin_again() was given this stamp.
  bool is_whole_since(std::int64_t stamp);
  // It keeps its withdrawals. False if it cannot be written.
  bool begin_again(std::int64_t stamp);

  // They are on disk when this returns. If that fails, it is no longer whole, and nothing is
  // thrown: a revocation must not wait for a disk that the books are not on.
  void add(std::span<const JournalEntry> entries);
  std::optional<JournalEntry> find(JournalEntry::Kind kind, ByteView key = {});
  // In the order of their keys, from the first that is past `after`.
  std::vector<JournalEntry> list(JournalEntry::Kind kind, ByteView after, int most);

 private:
  std::filesystem::path proof_;  // an empty file, since a full disk still lets one delete it
  std::mutex mutex_;
  std::unique_ptr<sql::Database> database_;
};

}  // namespace pairgate::toll::backend
