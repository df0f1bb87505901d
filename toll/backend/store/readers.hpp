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
  std::int64_t sequence = 0;  // the last of the upload's run, or with no run of its queue
  std::int64_t missing = 0;
  std::int64_t records = 0;
  std::int64_t discarded = 0;
  std::int64_t others_sequence = 0;  // the highest of the queue's other runs, if that is asked for
};

void add_reader(Transaction db, std::string_view name);
std::optional<std::int64_t> find_reader(Snapshot db, std::string_view name);
// Adds it if it is new.
StoredReader reader_of(Transaction db, const v1::UploadRequest& upload);
void save_reader(Transaction db, const StoredReader& reader, const v1::UploadRequest& upload,
                 Seconds now);
void end_quarantine(Transaction db, std::int64_t reader);
// Those that have a credential, and those that need none and have called since that time.
std::vector<std::int64_t> readers_at_work(Snapshot db, Seconds since);

// The last change to a reader's credential that the books know of.
struct StoredAdmission {
  std::int64_t serial = 0;
  std::int64_t epoch = 0;  // in which an operator made it
  Bytes digest{};          // of its API key, if it has one now; this is not saved
};

StoredAdmission admission_in_books(Snapshot db, std::string_view reader);
// Does nothing unless there is such a reader.
void save_admission(Transaction db, std::string_view reader, const StoredAdmission& admission);

// A spot-record passage that waits for its vehicle to be enrolled again.
struct HeldPassage {
  std::int64_t id = 0;
  std::string reader{};
  v1::Record record{};
};

void hold_passage(Transaction db, std::string_view plate_key, std::uint32_t period,
                  std::string_view reader, const v1::Record& record);
std::vector<HeldPassage> held_passages(Snapshot db, std::string_view plate_key, Page page);
// False if another has released it.
bool release_passage(Transaction db, const HeldPassage& passage);
bool has_unit(Snapshot db, std::int64_t vehicle);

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
