#include "toll_rules/sighting_log.hpp"

#include "toll_rules/cases.hpp"
#include "toll_store/periods.hpp"

namespace pairgate::toll::backend {
namespace {

// Of one token. Past it, a broadcast is still judged against those, and charged, but is not kept.
constexpr std::size_t most_sightings_kept = 64;

// A spot-record reader that sends a broadcast again names its token itself. Were that believed, it
// could file a broadcast of its own making as the rival of an honest one.
bool is_of_same_holder(const Broadcast& broadcast, const Sighting& sighting) {
  const auto other = Broadcast::decode(sighting.datagram);
  return other && other->key == broadcast.key;
}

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

}  // namespace

Scope scope_of(const std::string& reader, std::span<const CheckedRecord> records) {
  Scope scope{{Subject::reader, reader}};
  for (const CheckedRecord& record : records) {
    if (record.plate) scope.emplace_back(Subject::plate, *record.plate);
    for (const Heard& heard : record.heard) {
      if (heard.verdict == v1::SIGHTING_VERDICT_ACCEPTED)
        scope.emplace_back(Subject::token, text_of(heard.message));
    }
  }
  return scope;
}

SightingLog::SightingLog(Context& context, const Schedule& schedule, Transaction db,
                         std::int64_t reader, std::span<const CheckedRecord> records, Seconds now)
    : context_(context),
      schedule_(schedule),
      db_(db),
      reader_(reader),
      records_(records),
      now_(now),
      voids_(db) {}

SightingLog::OpenPeriod& SightingLog::open(const v1::Period& period) {
  const auto [entry, is_first] = periods_.try_emplace(period.number());
  OpenPeriod& opened = entry->second;
  if (!is_first || is_closed(db_, period.number())) return opened;
  std::vector<Digest> messages;
  for (const CheckedRecord& record : records_) {
    for (const Heard& heard : record.heard) {
      if (heard.verdict == v1::SIGHTING_VERDICT_ACCEPTED &&
          heard.period->number() == period.number())
        messages.push_back(heard.message);
    }
  }
  opened.store = context_.sightings(period);
  opened.writer = opened.store->writer(db_, messages);
  opened.lost_times = lost_times(db_, period.number(), messages);
  return opened;
}

bool SightingLog::takes(const v1::Period& period, bool were_in_time) {
  const auto& writer = open(period).writer;
  return writer && (were_in_time || !writer->is_sealed());
}

v1::RecordResult SightingLog::add(const CheckedRecord& checked, const Terms& terms) {
  v1::RecordResult result;
  std::vector<Offence> offences;
  for (int i = 0; i < checked.record->broadcasts_size(); ++i) {
    v1::SightingVerdict verdict = checked.heard[i].verdict;
    if (verdict == v1::SIGHTING_VERDICT_ACCEPTED) {
      if (!terms.takes(*checked.heard[i].period)) {
        verdict = v1::SIGHTING_VERDICT_DISCARDED;
      } else if (std::optional<Offence> offence = sight(checked, i, terms.stores)) {
        verdict = offence->rival ? v1::SIGHTING_VERDICT_CONFLICT : v1::SIGHTING_VERDICT_BLOCKED;
        offences.push_back(std::move(*offence));
      }
    }
    result.add_verdicts(verdict);
  }
  const v1::RecordKind kind = checked.record->kind();
  for (const Offence& offence : offences) {
    if (is_paid(checked, result, offence.heard->broadcast.interval)) continue;
    const std::string plate = checked.plate.value_or(offence.sighting.plate);
    if (offence.heard->period->scheme() != v1::SCHEME_SPOT_RECORD &&
        kind != v1::RECORD_KIND_IDENTIFICATION) {
      result.set_wants_plate(kind == v1::RECORD_KIND_PASSAGE);
    } else if (terms.accuses && !plate.empty()) {
      accuse(plate, offence);
    }
  }
  return result;
}

void SightingLog::commit() {
  for (auto& [number, opened] : periods_) {
    if (opened.writer) opened.writer->commit();
  }
}

std::optional<SightingLog::Offence> SightingLog::sight(const CheckedRecord& checked, int index,
                                                       bool stores) {
  const Heard& heard = checked.heard[index];
  const OpenPeriod& opened = open(*heard.period);
  Sighting sighting{heard.message, reader_, checked.record->time(), "",
                    bytes_of(checked.record->broadcasts(index))};
  std::vector<Sighting> earlier = opened.writer->find(heard.message, heard.broadcast.interval);
  voids_.remove_from(earlier);
  if (heard.period->scheme() == v1::SCHEME_SPOT_RECORD) {
    std::erase_if(earlier,
                  [&](const Sighting& each) { return !is_of_same_holder(heard.broadcast, each); });
    // A token verifies under one plate only, so any sighting of it can supply that.
    sighting.plate = checked.plate.value_or("");
    for (const Sighting& each : earlier) {
      if (sighting.plate.empty()) sighting.plate = each.plate;
    }
  }
  const bool is_kept = std::any_of(earlier.begin(), earlier.end(), [&](const Sighting& each) {
    return each.reader == sighting.reader && each.datagram == sighting.datagram;
  });
  if (stores && !is_kept && earlier.size() < most_sightings_kept)
    opened.writer->add(sighting, heard.broadcast.interval);

  if (const Sighting* rival = rival_of(heard, sighting.datagram, earlier))
    return Offence{&heard, sighting, *rival};
  const auto loss = opened.lost_times.find(heard.message);
  if (loss != opened.lost_times.end() && loss->second <= heard.broadcast.time)
    return Offence{&heard, sighting, std::nullopt};
  return std::nullopt;
}

// A vehicle that paid in full has no use for a bad token, so another may have sent that in its
// name.
bool SightingLog::is_paid(const CheckedRecord& checked, const v1::RecordResult& result,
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

void SightingLog::accuse(const std::string& plate, const Offence& offence) {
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

}  // namespace pairgate::toll::backend
