// VerifyService: storing what was heard, and accusing whom it shows to cheat.
#include "telemetry/log.hpp"
#include "toll_rules/cases.hpp"
#include "toll_rules/handlers.hpp"
#include "toll_rules/reader_health.hpp"
#include "toll_rules/screening.hpp"
#include "toll_store/periods.hpp"

namespace pairgate::toll::backend {
namespace {

// Of one token. Past it, a broadcast is still judged against those, and charged, but is not kept.
constexpr std::size_t most_sightings_kept = 64;

// The earlier sighting with which this broadcast completes a conflict, if any. One that completed a
// conflict itself is passed over, so that a token's first user is not blamed for its second.
const Sighting* rival_of(const Heard& heard, const Bytes& datagram,
                         std::span<const Sighting> earlier) {
  std::vector<std::pair<Broadcast, const Sighting*>> agreeing;
  const auto first_rival = [&](const Broadcast& broadcast) -> const Sighting* {
    for (const auto& [other, sighting] : agreeing) {
      if (is_conflict(*heard.period, broadcast, other)) return sighting;
    }
    return nullptr;
  };
  for (const Sighting& each : earlier) {
    if (each.datagram == datagram) break;  // a repeat gets its first verdict
    const auto broadcast = Broadcast::decode(each.datagram);
    if (broadcast && !first_rival(*broadcast)) agreeing.emplace_back(*broadcast, &each);
  }
  return first_rival(heard.broadcast);
}

// One upload, inside a transaction on the books.
class Intake {
 public:
  Intake(Context& context, const Schedule& schedule, Transaction db,
         const v1::UploadRequest& request, std::span<const CheckedRecord> records, Seconds now)
      : context_(context),
        schedule_(schedule),
        db_(db),
        now_(now),
        health_(db, request),
        voids_(db),
        records_(records) {}

  ReaderHealth& health() { return health_; }

  v1::RecordResult take(const CheckedRecord& checked) {
    const v1::Record& record = *checked.record;
    const bool is_new = health_.take(stored(record.sequence()));
    const bool is_believed = believes(checked);
    const bool is_in_time = checked.period == nullptr || writer_of(*checked.period) != nullptr;
    if (is_new && !(is_believed && is_in_time)) health_.count_discarded();

    v1::RecordResult result;
    std::vector<Offence> offences;
    for (int i = 0; i < record.broadcasts_size(); ++i) {
      v1::SightingVerdict verdict = checked.heard[i].verdict;
      if (verdict == v1::SIGHTING_VERDICT_ACCEPTED)
        verdict =
            is_believed ? sight(checked, i, is_new, offences) : v1::SIGHTING_VERDICT_DISCARDED;
      result.add_verdicts(verdict);
    }
    for (const Offence& offence : offences) {
      if (is_paid(checked, result, offence.heard->broadcast.interval)) continue;
      if (offence.heard->period->scheme() != v1::SCHEME_SPOT_RECORD &&
          record.kind() != v1::RECORD_KIND_IDENTIFICATION) {
        result.set_wants_plate(record.kind() == v1::RECORD_KIND_PASSAGE);
      } else if (is_new && checked.plate) {
        accuse(*checked.plate, offence);
      }
    }
    if (is_new && is_believed && is_in_time && checked.period &&
        record.kind() == v1::RECORD_KIND_PASSAGE)
      pass(checked);
    return result;
  }

  // Sightings in files commit before the books. After a crash between the two, the records come
  // again, and their sightings are found to be there. Returns how many were counted.
  std::int64_t finish() {
    std::int64_t sightings = 0;
    for (const auto& [when, counts] : traffic_) {
      add_traffic(db_, when.first, when.second, counts);
      sightings += stored(counts.sightings());
    }
    health_.save(db_, now_);
    for (auto& [number, open] : periods_) {
      if (open.writer) open.writer->commit();
    }
    return sightings;
  }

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

  bool believes(const CheckedRecord& checked) const {
    const Seconds time = checked.record->time();
    const bool is_early =
        checked.period != nullptr && time > now_ + clock_tolerance(*checked.period) + 2;
    return health_.quarantine().empty() && !is_early && !voids_.covers(health_.id(), time);
  }

  // A vehicle that paid in full has no use for a bad token, so another may have sent that in its
  // name.
  bool is_paid(const CheckedRecord& checked, const v1::RecordResult& result,
               Seconds interval) const {
    std::vector<const Broadcast*> clean;
    for (int i = 0; i < result.verdicts_size(); ++i) {
      const Broadcast& broadcast = checked.heard[i].broadcast;
      if (result.verdicts(i) == v1::SIGHTING_VERDICT_ACCEPTED && broadcast.interval == interval)
        clean.push_back(&broadcast);
    }
    const v1::Record& record = *checked.record;
    return !clean.empty() && judge_passage(schedule_, record.time(), Place::of(record.position()),
                                           record.seen_class(), clean)
                                     .suspicion == v1::CASE_KIND_UNSPECIFIED;
  }

  std::vector<Digest> messages_in(const v1::Period& period) const {
    std::vector<Digest> messages;
    for (const CheckedRecord& record : records_) {
      for (const Heard& heard : record.heard) {
        if (heard.verdict == v1::SIGHTING_VERDICT_ACCEPTED &&
            heard.period->number() == period.number())
          messages.push_back(heard.message);
      }
    }
    return messages;
  }

  // Null once the period takes no more uploads.
  SightingStore::Writer* writer_of(const v1::Period& period) {
    const auto [entry, is_first] = periods_.try_emplace(period.number());
    OpenPeriod& open = entry->second;
    if (is_first && now_ < settlement_start(period) && !is_closed(db_, period.number())) {
      open.store = context_.sightings(period);
      const std::vector<Digest> messages = messages_in(period);
      open.writer = open.store->writer(db_, messages);
      open.lost_times = lost_times(db_, period.number(), messages);
    }
    return open.writer && !open.writer->is_sealed() ? open.writer.get() : nullptr;
  }

  v1::Traffic& traffic(const v1::Period& period, Seconds time) {
    return traffic_[{period.number(), time - time % hour}];
  }

  v1::SightingVerdict sight(const CheckedRecord& checked, int index, bool is_new,
                            std::vector<Offence>& offences) {
    const v1::Record& record = *checked.record;
    const Heard& heard = checked.heard[index];
    const v1::Period& period = *heard.period;
    SightingStore::Writer* const writer = writer_of(period);
    if (!writer) return v1::SIGHTING_VERDICT_DISCARDED;

    const bool is_spot = period.scheme() == v1::SCHEME_SPOT_RECORD;
    const bool identifies = record.kind() == v1::RECORD_KIND_IDENTIFICATION;
    const Sighting sighting{heard.message, health_.id(), record.time(),
                            is_spot ? checked.plate.value_or("") : "",
                            bytes_of(record.broadcasts(index))};
    std::vector<Sighting> earlier = writer->find(heard.message, heard.broadcast.interval);
    voids_.remove_from(earlier);
    const Sighting* const rival = rival_of(heard, sighting.datagram, earlier);
    const auto& lost = periods_.at(period.number()).lost_times;
    const auto loss = lost.find(heard.message);
    const bool is_blocked = loss != lost.end() && loss->second <= heard.broadcast.time;

    const bool is_kept = std::any_of(earlier.begin(), earlier.end(), [&](const Sighting& each) {
      return each.reader == sighting.reader && each.datagram == sighting.datagram;
    });
    if (is_new && !is_kept && earlier.size() < most_sightings_kept)
      writer->add(sighting, heard.broadcast.interval);
    if (is_new && !identifies) {
      v1::Traffic& counts = traffic(period, heard.broadcast.time);
      counts.set_sightings(counts.sightings() + 1);
    }
    if (!rival && !is_blocked) return v1::SIGHTING_VERDICT_ACCEPTED;

    offences.push_back({&heard, sighting, rival ? std::optional(*rival) : std::nullopt});
    return rival ? v1::SIGHTING_VERDICT_CONFLICT : v1::SIGHTING_VERDICT_BLOCKED;
  }

  void accuse(const std::string& plate, const Offence& offence) {
    const Heard& heard = *offence.heard;
    const Sighting& sighting = offence.sighting;
    const std::optional<Sighting>& rival = offence.rival;
    const v1::CaseKind kind = rival ? v1::CASE_KIND_CONFLICT : v1::CASE_KIND_BLOCKED_TOKEN;
    Accusation accusation{kind, plate, owner_of(db_, plate, sighting.time),
                          Bytes(heard.message.begin(), heard.message.end())};
    put_number(accusation.subject, heard.broadcast.interval, 8);
    if (rival) accusation.exhibits.push_back(exhibit_of(kind, *rival));
    accusation.exhibits.push_back(exhibit_of(kind, sighting));
    open_case(db_, *heard.period, accusation, now_);
  }

  void pass(const CheckedRecord& checked) {
    const v1::Record& record = *checked.record;
    const bool is_suspicious = checked.judgement.suspicion != v1::CASE_KIND_UNSPECIFIED;
    v1::Traffic& counts = traffic(*checked.period, record.time());
    counts.set_passages(counts.passages() + 1);
    if (is_suspicious) counts.set_suspicions(counts.suspicions() + 1);
    if (const auto range = health_.count_passage(record.time(), is_suspicious, checked.plate)) {
      void_range(db_, health_.id(), range->first, range->second, now_);
      voids_ = Voids(db_);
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

  Context& context_;
  const Schedule& schedule_;
  Transaction db_;
  Seconds now_;
  ReaderHealth health_;
  Voids voids_;
  std::span<const CheckedRecord> records_;
  std::map<std::uint32_t, OpenPeriod> periods_;
  std::map<std::pair<std::uint32_t, Seconds>, v1::Traffic> traffic_;
};

Scope scope_of(const v1::UploadRequest& request, std::span<const CheckedRecord> records) {
  Scope scope{{Subject::reader, request.reader()}};
  for (const CheckedRecord& record : records) {
    if (record.plate) scope.emplace_back(Subject::plate, *record.plate);
    for (const Heard& heard : record.heard) {
      if (heard.verdict == v1::SIGHTING_VERDICT_ACCEPTED)
        scope.emplace_back(Subject::token, text_of(heard.message));
    }
  }
  return scope;
}

}  // namespace

v1::UploadResponse upload(Context& context, const v1::UploadRequest& request) {
  check_caller_name(request.reader());
  require(!request.queue_id().empty() && request.queue_id().size() <= 32,
          "a queue's id has 1 to 32 bytes");
  check_time("the reader's clock", request.clock_time());
  const Seconds now = context.now();
  const auto schedule = context.schedule();
  const std::vector<CheckedRecord> records = check_records(context, *schedule, request);

  v1::UploadResponse response;
  bool was_believed = false;
  const std::int64_t sightings =
      context.store.write(scope_of(request, records), [&](Transaction db) {
        response.Clear();  // it runs again if it quarantines the reader
        Intake intake(context, *schedule, db, request, records, now);
        was_believed = intake.health().quarantine().empty();
        if (const v1::Period* period = schedule->at(now) ? schedule->at(now) : schedule->newest())
          intake.health().check_clock(period->tariff().allowances().clock_seconds(), now);
        for (const CheckedRecord& record : records) *response.add_results() = intake.take(record);
        response.set_quarantine(intake.health().quarantine());
        return intake.finish();
      });
  context.hooks.count_sightings(static_cast<double>(sightings));
  if (was_believed && !response.quarantine().empty()) {
    telemetry::log(telemetry::Level::warning, "a reader is quarantined",
                   {{"reader", request.reader()}, {"cause", response.quarantine()}});
  }
  response.set_schedule_size(static_cast<std::uint32_t>(schedule->size()));
  return response;
}

}  // namespace pairgate::toll::backend
