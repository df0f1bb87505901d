#include "toll_rules/catching_up.hpp"

#include "toll_rules/sighting_log.hpp"
#include "toll_store/periods.hpp"
#include "toll_store/vehicles.hpp"

namespace pairgate::toll::backend {
namespace {

// A reader that is running calls every five seconds, even if the books have never heard of it.
constexpr Seconds time_to_call = 7;
// A simulated clock may stand still. This is real time, and less than a unit's patience.
constexpr Seconds longest_simulated_wait = 20;

constexpr int held_in_a_page = 16;

bool awaits_a_reader(Snapshot db, const v1::Period& period) {
  const std::vector<std::int64_t> readers = readers_at_work(db, period.start_time());
  return std::any_of(readers.begin(), readers.end(),
                     [&](std::int64_t reader) { return !is_reader_heard(db, reader); });
}

// Once the operator has ended the recovery, the books are believed about units that they know. But
// an enrolment may have come back since the passage was screened.
bool may_have_lost_enrolment(Snapshot db, const Recovery& recovery, const std::string& plate,
                             const CheckedRecord& checked) {
  if (recovery.is_on()) return true;
  const auto owner = owner_of(db, plate, checked.record->time());
  if (!owner || owner->lost_time != 0 || !has_unit(db, owner->id)) return true;
  return std::ranges::any_of(
      checked.heard, [&](const Heard& each) { return each.owner && *each.owner != owner->id; });
}

void match(Context& context, const Schedule& schedule, const HeldPassage& held) {
  v1::UploadRequest request;
  *request.add_records() = held.record;
  const std::vector<CheckedRecord> records = check_records(context, schedule, request).finish();
  const CheckedRecord& checked = records.front();
  if (std::ranges::count(checked.heard, v1::SIGHTING_VERDICT_ACCEPTED, &Heard::verdict) == 0)
    return;
  const Seconds now = context.now();
  context.store.write(scope_of(held.reader, records), [&](Transaction db) {
    const auto reader = find_reader(db, held.reader);
    if (!release_passage(db, held) || !reader) return;
    SightingLog log(context, schedule, db, *reader, records, now);
    const auto takes = [&](const v1::Period& period) {
      return !log.is_void(held.record.time()) && log.takes(period, true);
    };
    const v1::RecordResult result = log.add(checked, {takes, true, true});
    for (int i = 0; i < result.verdicts_size(); ++i) {
      const Heard& heard = checked.heard[i];
      if (heard.verdict != v1::SIGHTING_VERDICT_ACCEPTED || !takes(*heard.period)) continue;
      v1::Traffic one;
      one.set_sightings(1);
      add_traffic(db, heard.period->number(), heard.broadcast.time / hour * hour, one);
    }
    log.commit();
  });
}

}  // namespace

void wait_for_readers(Context& context, const v1::Period& period) {
  const Recovery recovery = context.store.read(last_recovery);
  const Seconds patience =
      std::min<Seconds>(hour, period.tariff().allowances().settlement_seconds() / 4);
  const Seconds by_the_clock = context.now() - recovery.begin_time;
  if (recovery.epoch == 0 || by_the_clock >= patience) return;
  // Sightings that were sealed before the setback lack nothing.
  if (context.sightings(period)->is_sealed()) return;

  const Seconds waited = std::max(by_the_clock, context.epoch_watch.seconds_in(recovery.epoch));
  if (waited >= (context.has_simulated_clock ? longest_simulated_wait : patience)) return;
  if (waited >= time_to_call &&
      !context.store.read([&](Snapshot db) { return awaits_a_reader(db, period); }))
    return;
  throw Refusal(Code::unavailable, "READERS_CATCHING_UP",
                "the toll has had a setback, and its readers are sending their records again; "
                "settlement opens when they have, and at the latest at " +
                    utc_time(recovery.begin_time + patience),
                {}, std::chrono::seconds(1));
}

bool hold_if_unmatched(Transaction db, const Schedule& schedule, const Recovery& recovery,
                       const std::string& reader, const CheckedRecord& checked, Seconds now) {
  const v1::Period& period = *checked.period;
  // A unit gets a later period's tokens only after it has shown its receipts.
  if (recovery.epoch == 0 || period.scheme() != v1::SCHEME_SPOT_RECORD || !checked.plate ||
      schedule.first_announce_time(period.number()) > recovery.begin_time)
    return false;
  v1::Record record = *checked.record;
  record.clear_broadcasts();
  for (std::size_t i = 0; i < checked.heard.size(); ++i) {
    if (checked.heard[i].verdict == v1::SIGHTING_VERDICT_ACCEPTED) return false;
    const std::string& datagram = checked.record->broadcasts(static_cast<int>(i));
    const auto broadcast = Broadcast::decode(view_of(datagram));
    if (checked.heard[i].verdict == v1::SIGHTING_VERDICT_INVALID && checked.heard[i].period &&
        broadcast && broadcast->is_signed())
      record.add_broadcasts(datagram);
  }
  if (record.broadcasts().empty() ||
      !may_have_lost_enrolment(db, recovery, *checked.plate, checked))
    return false;
  hold_passage(db, *checked.plate, period.number(), reader, record);
  report_held_passage(db, *checked.plate, period.number(), now);
  return true;
}

Steps<std::monostate> match_held_passages(Context& context, const std::string& plate_key) {
  for (std::int64_t after = 0;;) {
    const std::vector<HeldPassage> some = context.store.read(
        [&](Snapshot db) { return held_passages(db, plate_key, {after, held_in_a_page}); });
    if (some.empty()) co_return std::monostate();
    const auto schedule = context.schedule();
    for (const HeldPassage& held : some) {
      match(context, *schedule, held);
      co_yield NextStep::brief;
    }
    after = some.back().id;
  }
}

}  // namespace pairgate::toll::backend
