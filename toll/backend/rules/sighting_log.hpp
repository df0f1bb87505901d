// Storing genuine broadcasts, and accusing whom they prove to cheat.
#pragma once

#include <map>

#include "toll_rules/screening.hpp"
#include "toll_store/readers.hpp"

namespace pairgate::toll::backend {

// What a transaction that stores these records must have to itself.
Scope scope_of(const std::string& reader, std::span<const CheckedRecord> records);

// For some records of one reader, inside a transaction on the books.
class SightingLog {
 public:
  SightingLog(Context& context, const Schedule& schedule, Transaction db, std::int64_t reader,
              std::span<const CheckedRecord> records, Seconds now);

  // Neither closed nor, unless the records were in time once, sealed.
  bool takes(const v1::Period& period, bool were_in_time);
  bool is_void(Seconds time) const { return voids_.covers(reader_, time); }
  void reload_voids() { voids_ = Voids(db_); }

  struct Terms {
    std::function<bool(const v1::Period&)> takes;  // a broadcast of any other is discarded
    bool stores = false;
    bool accuses = false;
  };

  // Gives the verdicts. A sighting that is there already is not stored twice.
  v1::RecordResult add(const CheckedRecord& checked, const Terms& terms);
  void commit();

 private:
  struct OpenPeriod {
    std::shared_ptr<SightingStore> store;
    std::unique_ptr<SightingStore::Writer> writer;
    std::map<Digest, Seconds> lost_times;
  };

  // A conflict, or with no rival a blocked token.
  struct Offence {
    const Heard* heard;
    Sighting sighting;
    std::optional<Sighting> rival;
  };

  OpenPeriod& open(const v1::Period& period);
  std::optional<Offence> sight(const CheckedRecord& checked, int index, bool stores);
  bool is_paid(const CheckedRecord& checked, const v1::RecordResult& result,
               Seconds interval) const;
  void accuse(const std::string& plate, const Offence& offence);

  Context& context_;
  const Schedule& schedule_;
  Transaction db_;
  std::int64_t reader_;
  std::span<const CheckedRecord> records_;
  Seconds now_;
  Voids voids_;
  std::map<std::uint32_t, OpenPeriod> periods_;
};

}  // namespace pairgate::toll::backend
