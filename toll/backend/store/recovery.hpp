// The books' record of their setbacks, and of what came back after the last one.
#pragma once

#include "pairgate/toll/v1/operator.pb.h"
#include "toll_store/store.hpp"

namespace pairgate::toll::backend {

struct Recovery {
  // Random, so that it never comes round again. 0 if the books have had no setback.
  std::int64_t epoch = 0;
  std::string cause{};
  Seconds begin_time = 0;
  Seconds end_time = 0;
  // When the books were last written before it, by the machine's clock. 0 if that is unknown.
  std::int64_t reached_milliseconds = 0;
  std::int64_t noticed_milliseconds = 0;  // by the same clock
  bool has_whole_journal = false;
  std::int64_t last_vehicle = 0;  // that the books then had
  std::int64_t last_number = 0;   // later entries and cases have higher numbers

  bool is_on() const { return epoch != 0 && end_time == 0; }
  // Whether a unit that shows no receipt must wait to use this vehicle's code: another may have
  // used it in the time that was lost.
  bool doubts_code_of(std::int64_t vehicle) const {
    return is_on() && !has_whole_journal && vehicle <= last_vehicle;
  }
};

Recovery last_recovery(Snapshot db);
inline bool is_recovering(Snapshot db) { return last_recovery(db).is_on(); }
// Units and readers present what they hold again when this differs from what they last saw.
inline std::uint64_t epoch_of(Snapshot db) { return last_recovery(db).epoch; }

// The schedule's length, and the epoch. Within one epoch it only grows.
std::pair<std::size_t, std::uint64_t> schedule_version(Snapshot db);

// Nobody has been heard from after this. A report that is still open carries on, and so do
// the lines on strays that are still there.
void add_recovery(Transaction db, const Recovery& recovery);
void end_last_recovery(Transaction db, Seconds now);

// A line of the report.
struct Finding {
  v1::FindingKind kind{};
  std::string subject{};  // a plate, or the name of a reader or a period
  std::uint32_t period = 0;
  std::int64_t count = 1;  // of tokens, records or entries
  std::string detail{};
};

// Also after the recovery has ended. A line with the same kind, subject and period adds to the
// count of the first, which stops at 0, and replaces its detail. Books that have had no setback
// keep nothing.
void report(Transaction db, const Finding& finding, Seconds now);
// These lines say when a plate was seen, so they last no longer than the period's sightings.
void report_held_passage(Transaction db, const std::string& plate, std::uint32_t period,
                         Seconds now);
void forget_held_passages(Transaction db, std::uint32_t period);
// How the subject starts, of a line on the tokens of a unit that the books lack.
inline constexpr std::string_view stray_subject = "vehicle ";

// For when one has presented all that it holds, or has shown that it can present nothing.
void mark_unit_heard(Transaction db, std::int64_t vehicle);
void mark_reader_heard(Transaction db, std::int64_t reader);
// True for all, if the books have had no setback.
bool is_unit_heard(Snapshot db, std::int64_t vehicle);
bool is_reader_heard(Snapshot db, std::int64_t reader);

// Adds the period's open bills to those that are overdue.
void add_overdue(Snapshot db, std::uint32_t period, v1::Recovery& summary);
// The last recovery, with a count of each kind of finding.
v1::Recovery recovery_summary(Snapshot db);
// Adds the findings, and then the readers and the vehicles that have not been heard from. Returns
// the last one's place if there are more, or else nothing.
std::string add_findings(Snapshot db, Page page, v1::GetRecoveryResponse& response);

}  // namespace pairgate::toll::backend
