#include "toll_rules/screening.hpp"

#include "protocol/hashes.hpp"
#include "toll_store/vehicles.hpp"

namespace pairgate::toll::backend {
namespace {

void check_shape(const v1::UploadRequest& request) {
  std::size_t broadcasts = 0;
  std::uint64_t previous = 0;
  for (const v1::Record& record : request.records()) {
    require(record.sequence() > previous && record.sequence() >> 61 == 0,
            "sequence numbers rise from 1, and stay below 2^61");
    previous = record.sequence();
    require(record.kind() != v1::RECORD_KIND_UNSPECIFIED && v1::RecordKind_IsValid(record.kind()),
            "a record's kind is not set, or is unknown to this release");
    require(record.suspicion() == v1::CASE_KIND_UNSPECIFIED ||
                (record.suspicion() >= v1::CASE_KIND_NO_TOKEN &&
                 record.suspicion() <= v1::CASE_KIND_SHARED_TOKEN),
            "a suspicion is of no token, too few, the wrong class or a shared token");
    check_time("a record's time", record.time());
    require(record.has_position() && Place::of(record.position()).is_on_earth(),
            "a record's position is not set, or is out of range");
    check_text("a record's class", record.seen_class(), 0, 64);
    broadcasts += record.broadcasts().size();
    if (record.broadcasts_size() > static_cast<int>(max_record_broadcasts) ||
        broadcasts > max_request_items) {
      throw Refusal(Code::invalid_argument, "TOO_MANY_ITEMS",
                    "a record has at most 256 broadcasts, and a request 4,096");
    }
  }
}

// Everything but the token's signature.
Heard screen(Snapshot db, const Schedule& schedule, const CheckedRecord& checked,
             const std::string& datagram) {
  Heard heard;
  const auto broadcast = Broadcast::decode(view_of(datagram));
  if (!broadcast) return heard;
  heard.period = broadcast->period_in(schedule);
  if (!heard.period) return heard;
  const v1::Record& record = *checked.record;
  if (!is_here_and_now(*heard.period, *broadcast, record.time(), Place::of(record.position()))) {
    heard.verdict = v1::SIGHTING_VERDICT_NOT_HERE_AND_NOW;
    return heard;
  }
  std::optional<StoredVehicle> owner;
  if (heard.period->scheme() == v1::SCHEME_SPOT_RECORD) {
    if (checked.plate) owner = owner_of(db, *checked.plate, record.time());
    if (!owner) return heard;
  }
  if (!broadcast->is_signed()) return heard;
  heard.message =
      broadcast->message(*heard.period, owner ? view_of(owner->unit.spot_secret()) : ByteView());
  heard.broadcast = *broadcast;
  heard.verdict = v1::SIGHTING_VERDICT_ACCEPTED;
  return heard;
}

// A reader's suspicion is judged again, since it may not know that the tariff was lowered.
Judgement judge(const Schedule& schedule, const CheckedRecord& checked) {
  const v1::Record& record = *checked.record;
  if (!checked.period || record.kind() != v1::RECORD_KIND_PASSAGE) return {};
  const bool is_spot = checked.period->scheme() == v1::SCHEME_SPOT_RECORD;
  if (is_spot ? !checked.plate : record.suspicion() == v1::CASE_KIND_UNSPECIFIED) return {};

  std::vector<const Broadcast*> valid;
  for (const Heard& each : checked.heard) {
    if (each.verdict == v1::SIGHTING_VERDICT_ACCEPTED) valid.push_back(&each.broadcast);
  }
  const Place place = Place::of(record.position());
  Judgement judgement = judge_passage(schedule, record.time(), place, record.seen_class(), valid);
  if (!is_spot && record.suspicion() == v1::CASE_KIND_SHARED_TOKEN &&
      tokens_asked(schedule, record.time(), place) > 0)
    judgement.suspicion = v1::CASE_KIND_SHARED_TOKEN;
  return judgement;
}

}  // namespace

std::vector<CheckedRecord> check_records(Context& context, const Schedule& schedule,
                                         const v1::UploadRequest& request) {
  check_shape(request);
  std::vector<CheckedRecord> records;
  context.store.read([&](Snapshot db) {
    for (const v1::Record& record : request.records()) {
      CheckedRecord checked{&record, schedule.at(record.time()), plate_key(record.plate())};
      for (const std::string& datagram : record.broadcasts())
        checked.heard.push_back(screen(db, schedule, checked, datagram));
      records.push_back(std::move(checked));
    }
  });

  std::vector<Heard*> candidates;
  std::vector<VerifyItem> tokens;
  for (CheckedRecord& record : records) {
    for (Heard& each : record.heard) {
      if (each.verdict != v1::SIGHTING_VERDICT_ACCEPTED) continue;
      candidates.push_back(&each);
      tokens.push_back(token_item(*each.period, each.broadcast.class_index, each.message,
                                  each.broadcast.token_signature));
    }
  }
  const std::vector<bool> valid = context.verify(tokens);
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    if (!valid.at(i)) candidates[i]->verdict = v1::SIGHTING_VERDICT_INVALID;
  }
  for (CheckedRecord& record : records) record.judgement = judge(schedule, record);
  return records;
}

}  // namespace pairgate::toll::backend
