// Readers: their health, their queues, and when their results are void.
#pragma once

#include <map>

#include "pairgate/toll/v1/verify.pb.h"
#include "toll_store/sightings.hpp"

namespace pairgate::toll::backend {

// As one upload finds and leaves it.
struct StoredReader {
  std::int64_t id = 0;
  std::string quarantine;     // why, or empty
  Bytes recent;               // its last passages
  std::int64_t sequence = 0;  // the last of the upload's queue
  std::int64_t missing = 0;
  std::int64_t records = 0;
  std::int64_t discarded = 0;
};

void add_reader(Transaction db, std::string_view name);
std::optional<std::int64_t> find_reader(Snapshot db, std::string_view name);
// Adds it if it is new.
StoredReader reader_of(Transaction db, const v1::UploadRequest& upload);
void save_reader(Transaction db, const StoredReader& reader, const v1::UploadRequest& upload,
                 Seconds now);
void end_quarantine(Transaction db, std::int64_t reader);

std::int64_t count_quarantined(Snapshot db);
// By name: why each is, and by how much each was more than `behind` at a call after `since`.
std::map<std::string, std::string> quarantines(Snapshot db, int most);
std::map<std::string, Seconds> slow_clocks(Snapshot db, Seconds behind, Seconds since, int most);

// The ranges of time in which readers' results count for nothing.
class Voids {
 public:
  explicit Voids(Snapshot db);
  static void add(Transaction db, std::int64_t reader, Seconds start, Seconds end);

  bool covers(std::int64_t reader, Seconds time) const;
  void remove_from(std::vector<Sighting>& sightings) const;

 private:
  std::multimap<std::int64_t, std::pair<Seconds, Seconds>> ranges_;
};

}  // namespace pairgate::toll::backend
