// One period's sightings, in a file of their own, so that purging them is deleting it.
#pragma once

#include <mutex>
#include <optional>

#include "protocol/basics.hpp"
#include "storage/database.hpp"

namespace pairgate::toll::backend {

struct Sighting {
  Digest message{};
  std::int64_t reader = 0;
  Seconds time = 0;     // by the reader's clock
  std::string plate{};  // in spot-record only
  Bytes datagram{};
};

// Safe to share between threads and processes. Calls throw storage::Error.
class Road {
 public:
  static void create(const std::filesystem::path& file);
  // With `is_timed`, each token is good for one interval only.
  Road(const std::filesystem::path& file, bool is_timed);

  // What it adds is kept only if it is committed.
  class Writer {
   public:
    explicit Writer(Road& road);

    bool is_sealed() const { return is_sealed_; }
    // Oldest first.
    std::vector<Sighting> find(const Digest& message, Seconds interval);
    void add(const Sighting& sighting, Seconds interval);
    void commit() { transaction_.commit(); }

   private:
    Road& road_;
    std::scoped_lock<std::mutex> lock_;
    storage::Transaction transaction_;
    storage::Statement find_;
    storage::Statement append_;
    storage::Statement index_;
    bool is_sealed_;
  };

  // Ends uploads for good, and indexes what needs it. False if another thread is doing so.
  bool seal(Seconds now);
  bool is_sealed();
  // Once it is sealed: the sightings of each message, oldest first.
  std::vector<std::vector<Sighting>> find(std::span<const Digest> messages);

 private:
  bool has_seal();

  storage::Database database_;
  bool is_timed_;
  std::mutex mutex_;
  std::timed_mutex sealing_;
  bool is_sealed_ = false;  // guarded by sealing_
};

}  // namespace pairgate::toll::backend
