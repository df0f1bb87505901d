// One period's sightings, in a file or a partition of their own, so that purging them is deleting
// that.
#pragma once

#include <filesystem>

#include "base/packing.hpp"
#include "toll_store/store.hpp"

namespace pairgate::toll::backend {

struct Sighting {
  Digest message{};
  std::int64_t reader = 0;
  Seconds time = 0;     // by the reader's clock
  std::string plate{};  // in spot-record only
  Bytes datagram{};
};

// What a sighting is indexed by.
inline std::int64_t tag_of(const Digest& message) {
  return static_cast<std::int64_t>(number_in(std::span(message).first(8)));
}

// Safe to share between threads and processes. Calls throw sql::Error.
class SightingStore {
 public:
  // What it adds is kept only if it is committed, and on PostgreSQL only if its transaction then
  // is.
  class Writer {
   public:
    virtual ~Writer() = default;

    virtual bool is_sealed() const = 0;
    // Oldest first. The message must be one that was expected.
    virtual std::vector<Sighting> find(const Digest& message, Seconds interval) = 0;
    virtual void add(const Sighting& sighting, Seconds interval) = 0;
    virtual void commit() = 0;
  };

  virtual ~SightingStore() = default;

  virtual std::unique_ptr<Writer> writer(Transaction db, std::span<const Digest> expected) = 0;

  // Ends uploads for good, and indexes what needs it. False if another thread is doing so.
  virtual bool seal(Seconds now) = 0;
  virtual bool is_sealed() = 0;
  // Once it is sealed: the sightings of each message, oldest first.
  virtual std::vector<std::vector<Sighting>> find(std::span<const Digest> messages) = 0;
};

std::unique_ptr<SightingStore> file_sightings(const std::filesystem::path& file,
                                              std::uint32_t period, bool is_timed);

}  // namespace pairgate::toll::backend
