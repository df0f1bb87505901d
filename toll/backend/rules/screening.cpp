#include "toll_rules/screening.hpp"

#include "protocol/hashes.hpp"
#include "toll_rules/token_verdicts.hpp"
#include "toll_store/vehicles.hpp"

namespace pairgate::toll::backend {
namespace {

constexpr int broadcasts_in_a_step = 256;
// Each may look for its place among all the zones.
constexpr std::size_t judgements_in_a_step = 256;

void check_messages(const v1::Record& record, bool is_again) {
  require(is_again ? record.plate().empty() : record.messages().empty(),
          "a record has a plate only when it is first sent, and messages only after that");
  const auto is_whole = [](const std::string& each) { return each.size() == sizeof(Digest); };
  require(record.messages().empty() ||
              (record.messages_size() == record.broadcasts_size() &&
               std::all_of(record.messages().begin(), record.messages().end(), is_whole)),
          "a record's messages have 32 bytes, and there is one for each broadcast");
}

void check_shape(const v1::UploadRequest& request) {
  std::size_t broadcasts = 0;
  std::uint64_t previous = 0;
  if (request.has_run()) {
    const std::uint64_t first = request.run().first_sequence();
    require(request.run().id() != 0 && first > 0 && first >> 61 == 0,
            "a run's id is not 0, and its first number is from 1, below 2^61");
    previous = first - 1;
  }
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
    check_messages(record, request.keeping().again());
    broadcasts += record.broadcasts().size();
    if (record.broadcasts_size() > static_cast<int>(max_record_broadcasts) ||
        broadcasts > max_request_items) {
      throw Refusal(Code::invalid_argument, "TOO_MANY_ITEMS",
                    "a record has at most 256 broadcasts, and a request 4,096");
    }
  }
}

// Everything but the token's signature.
Heard screen(Snapshot db, const Schedule& schedule, const CheckedRecord& checked, int index) {
  const v1::Record& record = *checked.record;
  Heard heard;
  const auto broadcast = Broadcast::decode(view_of(record.broadcasts(index)));
  if (!broadcast) return heard;
  heard.period = broadcast->period_in(schedule);
  if (!heard.period) return heard;
  if (!is_here_and_now(*heard.period, *broadcast, record.time(), Place::of(record.position()))) {
    heard.verdict = v1::SIGHTING_VERDICT_NOT_HERE_AND_NOW;
    return heard;
  }
  std::optional<StoredVehicle> owner;
  const bool is_spot = heard.period->scheme() == v1::SCHEME_SPOT_RECORD;
  if (is_spot && record.messages().empty()) {
    if (checked.plate) owner = owner_of(db, *checked.plate, record.time());
    heard.owner = owner ? owner->id : 0;
    if (!owner) return heard;
  }
  if (!broadcast->is_signed()) return heard;
  if (is_spot && !owner) {
    std::ranges::copy(record.messages(index), heard.message.begin());
  } else {
    heard.message =
        broadcast->message(*heard.period, owner ? view_of(owner->unit.spot_secret()) : ByteView());
  }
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

// Adds the next records, until they have a step's worth of signatures.
void screen_some(Snapshot db, const Schedule& schedule, const v1::UploadRequest& request,
                 std::vector<CheckedRecord>& records) {
  for (int work = 0; work < broadcasts_in_a_step && std::ssize(records) < request.records_size();) {
    const v1::Record& record = request.records(static_cast<int>(records.size()));
    CheckedRecord checked{&record, schedule.at(record.time()), plate_key(record.plate())};
    for (int i = 0; i < record.broadcasts_size(); ++i)
      checked.heard.push_back(screen(db, schedule, checked, i));
    records.push_back(std::move(checked));
    work += std::max(1, record.broadcasts_size());
  }
}

}  // namespace

Steps<std::vector<CheckedRecord>> check_records(Context& context, const Schedule& schedule,
                                                const v1::UploadRequest& request) {
  check_shape(request);
  std::vector<CheckedRecord> records;
  while (std::ssize(records) < request.records_size()) {
    if (!records.empty()) co_yield NextStep::brief;
    context.store.read([&](Snapshot db) { screen_some(db, schedule, request, records); });
  }

  std::vector<Heard*> candidates;
  for (CheckedRecord& record : records) {
    for (Heard& each : record.heard) {
      if (each.verdict == v1::SIGHTING_VERDICT_ACCEPTED) candidates.push_back(&each);
    }
  }
  const auto token_at = [&](std::size_t i) {
    const Heard& heard = *candidates[i];
    return token_item(*heard.period, heard.broadcast.class_index, heard.message,
                      heard.broadcast.token_signature);
  };
  auto verdicts = token_verdicts(context.signer, candidates.size(), token_at);
  while (verdicts.advance()) co_yield verdicts.next();
  const std::vector<bool> valid = verdicts.finish();
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    if (!valid.at(i)) candidates[i]->verdict = v1::SIGHTING_VERDICT_INVALID;
  }
  for (std::size_t i = 0; i < records.size(); ++i) {
    if (i > 0 && i % judgements_in_a_step == 0) co_yield NextStep::brief;
    records[i].judgement = judge(schedule, records[i]);
  }
  co_return records;
}

}  // namespace pairgate::toll::backend
