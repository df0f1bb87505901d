// VerifyService: taking a reader's records, each once.
#include "telemetry/log.hpp"
#include "toll_rules/admission.hpp"
#include "toll_rules/cases.hpp"
#include "toll_rules/catching_up.hpp"
#include "toll_rules/handlers.hpp"
#include "toll_rules/reader_health.hpp"
#include "toll_rules/sighting_log.hpp"
#include "toll_store/periods.hpp"
#include "toll_store/recovery.hpp"

namespace pairgate::toll::backend {
namespace {

bool is_stored(int verdict) {
  return verdict == v1::SIGHTING_VERDICT_ACCEPTED || verdict == v1::SIGHTING_VERDICT_CONFLICT ||
         verdict == v1::SIGHTING_VERDICT_BLOCKED;
}

// One upload, inside a transaction on the books.
class Intake {
 public:
  Intake(Context& context, const Schedule& schedule, Transaction db,
         const v1::UploadRequest& request, std::span<const CheckedRecord> records, Seconds now,
         bool is_now_sure)
      : schedule_(schedule),
        db_(db),
        request_(request),
        now_(now),
        is_now_sure_(is_now_sure),
        is_again_(request.keeping().again()),
        recovery_(last_recovery(db)),
        health_(db, request),
        log_(context, schedule, db, health_.id(), records, now) {}

  const ReaderHealth& health() const { return health_; }
  std::uint64_t epoch() const { return recovery_.epoch; }

  // New records must not pass the lost ones, which would then be taken for repeats.
  bool has_lost_records() const {
    const v1::Keeping& keeping = request_.keeping();
    return request_.has_keeping() &&
           (keeping.epoch() != epoch() || stored(keeping.acknowledged()) > health_.reached());
  }

  void check_clock(const v1::Period& period) {
    const Seconds allowance = period.tariff().allowances().clock_seconds();
    if (std::abs(request_.clock_time() - now_) > allowance + 2) require_sure_time();
    health_.check_clock(allowance, now_);
  }

  v1::RecordResult take(const CheckedRecord& checked) {
    const v1::Record& record = *checked.record;
    const bool is_new = health_.take(stored(record.sequence()));
    const bool is_believed = believes(checked);
    const auto takes = [&](const v1::Period& period) { return is_believed && is_in_time(period); };
    const bool counts = checked.period != nullptr ? takes(*checked.period) : is_believed;

    // The sightings may have gone back without the books, so a repeat can still be news to them.
    v1::RecordResult result = log_.add(checked, {takes, is_new || request_.has_keeping(), is_new});
    result.set_discarded(!counts);
    if (is_again_) result.clear_wants_plate();
    if (request_.has_keeping()) add_messages(checked, result);
    if (!is_new) return result;

    if (!counts) health_.count_discarded();
    if (record.kind() != v1::RECORD_KIND_IDENTIFICATION) count_sightings(checked, result);
    if (counts && checked.period && record.kind() == v1::RECORD_KIND_PASSAGE) pass(checked);
    if (is_again_) {
      ++taken_again_;
      if (record.kind() == v1::RECORD_KIND_IDENTIFICATION ||
          record.suspicion() != v1::CASE_KIND_UNSPECIFIED)
        ++accusations_lost_;
    }
    return result;
  }

  // Sightings in files commit before the books. After a crash between the two, the records come
  // again, and their sightings are found to be there. Returns how many were counted.
  std::int64_t finish(bool has_caught_up) {
    std::int64_t sightings = 0;
    for (const auto& [when, counts] : traffic_) {
      add_traffic(db_, when.first, when.second, counts);
      sightings += stored(counts.sightings());
    }
    health_.save(db_, now_);
    if (has_caught_up && epoch() != 0) mark_reader_heard(db_, health_.id());
    if (taken_again_ > 0) {
      report(db_, {v1::FINDING_KIND_UPLOAD, request_.reader(), 0, taken_again_, "records"}, now_);
    }
    if (accusations_lost_ > 0) {
      report(db_,
             {v1::FINDING_KIND_FOR_OPERATOR, "reader " + request_.reader(), 0, accusations_lost_,
              "suspicions and identifications whose plates were lost, so that they accuse nobody"},
             now_);
    }
    log_.commit();
    return sightings;
  }

 private:
  // For whatever is about to be held against a reader or a record because of the time.
  void require_sure_time() const {
    if (is_now_sure_) return;
    throw Refusal(Code::unavailable, "CLOCK_UNTRUSTED",
                  "the server does not trust its clock yet, so it cannot tell whether this reader "
                  "and its records are in time; try again later. If the server's clock is right, "
                  "`pairgate-toll trust-clock` ends this");
  }

  // What comes again was believed before, and only signed broadcasts are left of it.
  bool believes(const CheckedRecord& checked) const {
    const Seconds time = checked.record->time();
    if (log_.is_void(time) || (!is_again_ && !health_.quarantine().empty())) return false;
    if (checked.period == nullptr || time <= now_ + clock_tolerance(*checked.period) + 2)
      return true;
    require_sure_time();
    return false;
  }

  bool is_in_time(const v1::Period& period) {
    if (is_again_ || now_ < settlement_start(period)) return log_.takes(period, is_again_);
    require_sure_time();
    return false;
  }

  static void add_messages(const CheckedRecord& checked, v1::RecordResult& result) {
    if (!checked.period || checked.period->scheme() != v1::SCHEME_SPOT_RECORD) return;
    for (int i = 0; i < result.verdicts_size(); ++i)
      result.add_messages(is_stored(result.verdicts(i)) ? text_of(checked.heard[i].message) : "");
  }

  v1::Traffic& traffic(const v1::Period& period, Seconds time) {
    return traffic_[{period.number(), time - time % hour}];
  }

  void count_sightings(const CheckedRecord& checked, const v1::RecordResult& result) {
    for (int i = 0; i < result.verdicts_size(); ++i) {
      if (!is_stored(result.verdicts(i))) continue;
      v1::Traffic& counts = traffic(*checked.heard[i].period, checked.heard[i].broadcast.time);
      counts.set_sightings(counts.sightings() + 1);
    }
  }

  void pass(const CheckedRecord& checked) {
    const v1::Record& record = *checked.record;
    v1::Traffic& counts = traffic(*checked.period, record.time());
    counts.set_passages(counts.passages() + 1);
    if (hold_if_unmatched(db_, schedule_, recovery_, request_.reader(), checked, now_)) return;
    const bool is_suspicious = checked.judgement.suspicion != v1::CASE_KIND_UNSPECIFIED;
    if (is_suspicious) counts.set_suspicions(counts.suspicions() + 1);
    // With no plates, one silent vehicle would look like a reader that rejects them all.
    if (is_again_) return;
    if (const auto range = health_.count_passage(record.time(), is_suspicious, checked.plate)) {
      void_range(db_, health_.id(), range->first, range->second, now_);
      log_.reload_voids();
      return;
    }
    if (!is_suspicious || !checked.plate || !health_.is_punctual()) return;
    Exhibit exhibit{health_.id(), record.time()};
    exhibit.evidence.set_kind(checked.judgement.suspicion);
    exhibit.evidence.set_time(record.time());
    *exhibit.evidence.mutable_position() = record.position();
    exhibit.evidence.set_seen_class(record.seen_class());
    exhibit.evidence.set_tokens(checked.judgement.tokens);
    suspect(db_, *checked.period, *checked.plate, exhibit, now_);
  }

  const Schedule& schedule_;
  Transaction db_;
  const v1::UploadRequest& request_;
  Seconds now_;
  bool is_now_sure_;
  bool is_again_;
  Recovery recovery_;
  ReaderHealth health_;
  SightingLog log_;
  std::map<std::pair<std::uint32_t, Seconds>, v1::Traffic> traffic_;
  std::int64_t taken_again_ = 0;
  std::int64_t accusations_lost_ = 0;
};

}  // namespace

Steps<v1::UploadResponse> upload(Context& context, const v1::UploadRequest& request) {
  check_caller_name(request.reader());
  require(!request.queue_id().empty() && request.queue_id().size() <= 32,
          "a queue's id has 1 to 32 bytes");
  check_time("the reader's clock", request.clock_time());
  const Seconds now = context.now();
  const bool is_now_sure = context.trusts_clock();
  const auto schedule = context.schedule();
  auto checking = check_records(context, *schedule, request);
  // Readers keep to their own workers, where no driver's lengthy step is in their way.
  while (checking.advance()) co_yield NextStep::brief;
  const std::vector<CheckedRecord> records = checking.finish();

  v1::UploadResponse response;
  bool was_believed = false;
  const std::int64_t sightings =
      context.store.write(scope_of(request.reader(), records), [&](Transaction db) {
        response.Clear();  // it runs again if it quarantines the reader
        Intake intake(context, *schedule, db, request, records, now, is_now_sure);
        was_believed = intake.health().quarantine().empty();
        if (const v1::Period* period = schedule->at(now) ? schedule->at(now) : schedule->newest())
          intake.check_clock(*period);
        response.set_epoch(intake.epoch());
        response.set_send_again(intake.has_lost_records());
        response.set_others_sequence(intake.health().others_sequence());
        if (!response.send_again()) {
          for (const CheckedRecord& record : records) *response.add_results() = intake.take(record);
        }
        response.set_quarantine(intake.health().quarantine());
        return intake.finish(!response.send_again() && !request.keeping().has_more());
      });
  context.hooks.count_sightings(static_cast<double>(sightings));
  if (was_believed && !response.quarantine().empty()) {
    telemetry::log(telemetry::Level::warning, "a reader is quarantined",
                   {{"reader", request.reader()}, {"cause", response.quarantine()}});
  }
  if (response.send_again() && response.epoch() == request.keeping().epoch()) {
    telemetry::log(telemetry::Level::warning,
                   "a reader has records that the books have lost; if the books have gone back in "
                   "time, run `pairgate-toll recovery begin`",
                   {{"reader", request.reader()}});
  }
  response.set_schedule_size(static_cast<std::uint32_t>(schedule->size()));
  if (is_now_sure) response.set_time(now);
  if (request.wants_admission()) {
    if (const auto admission = admission_of(context, request.reader()))
      *response.mutable_admission() = *admission;
  }
  co_return response;
}

}  // namespace pairgate::toll::backend
