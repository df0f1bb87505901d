// The schedule: showing it, and adding to it.
#include <absl/time/time.h>

#include <algorithm>

#include "toll_rules/handlers.hpp"
#include "toll_rules/lost_entries.hpp"
#include "toll_rules/signer_names.hpp"
#include "toll_store/periods.hpp"
#include "toll_store/receipts.hpp"
#include "toll_store/recovery.hpp"

namespace pairgate::toll::backend {
namespace {

// Enough for a million vehicles in time-bound. Cheon's attack takes half its bits off a key's 127.
constexpr std::uint64_t token_cap = std::uint64_t{1} << 36;
// For as long, a unit that is restored can fetch its tokens again.
constexpr Seconds key_grace = 400 * day;

template <class Check>
void as_refusal(Code code, const char* reason, const Check& check) {
  try {
    check();
  } catch (const std::invalid_argument& rule) {
    throw Refusal(code, reason, rule.what());
  }
}

void add_offsets(v1::Period& period) {
  const std::string& name = period.tariff().time_zone();
  absl::TimeZone zone;
  // The library would also take a path.
  const bool is_name = !name.empty() && name[0] >= 'A' && name[0] <= 'Z' &&
                       name.find_first_of(".:") == std::string::npos;
  require(is_name && absl::LoadTimeZone(name, &zone),
          "the server's tz database has no time zone \"" + name + "\"; Europe/Berlin is one");
  for (Seconds time = period.start_time(); time < period.end_time(); time += period_grid) {
    const int seconds = zone.At(absl::FromUnixSeconds(time)).offset;
    if (!period.offsets().empty() && period.offsets().rbegin()->seconds() == seconds) continue;
    v1::UtcOffset& offset = *period.add_offsets();
    offset.set_start_time(time);
    offset.set_seconds(seconds);
  }
}

Seconds earliest_start(const Schedule& schedule, Seconds now) {
  if (!schedule.newest()) return now - now % period_grid;
  const Seconds notice = now + least_notice + period_grid - 1;
  return std::max(schedule.newest()->end_time(), notice - notice % period_grid);
}

v1::Period draft_of(const v1::AnnouncePeriodRequest& request, const Schedule& schedule,
                    Seconds now) {
  check_time("the start", request.start_time());
  check_time("the end", request.end_time());
  const auto suite = parse_suite(request.suite().empty() ? "g1-basic" : request.suite());
  v1::Period period;
  period.set_number(schedule.period_count() + 1);
  period.set_name(request.name());
  period.set_scheme(request.scheme() == v1::SCHEME_UNSPECIFIED ? v1::SCHEME_NO_RECORD
                                                               : request.scheme());
  period.set_suite(suite ? std::string(suite_alias(*suite)) : "");
  period.set_announce_time(now);
  period.set_start_time(request.start_time() != 0 ? request.start_time()
                                                  : earliest_start(schedule, now));
  period.set_end_time(request.end_time());
  *period.mutable_tariff() = request.tariff();
  period.set_slots(most_tokens(request.tariff()));
  return period;
}

bool has_same_tariff(const v1::Period& a, const v1::Period& b) {
  return a.tariff().SerializeAsString() == b.tariff().SerializeAsString();
}

// Keys sign until a day past the deadline, so that even a pairgated that was restored repeats a
// request whose reply was lost.
Seconds window_end(const v1::Period& period) { return settlement_deadline(period) + day; }

// A new entry, with the names of its keys.
struct Announcement {
  v1::Period period;
  std::vector<std::string> key_names{};

  void add(const TokenKey& listed) {
    v1::ClassKey& key = *period.add_keys();
    key.set_public_key(text_of(listed.public_key));
    key.set_unblinding_key(text_of(listed.unblinding_key));
    key.set_expire_time(listed.expire_time.time_since_epoch().count());
    key_names.push_back(listed.key_name);
  }
};

Announcement with_new_keys(const Client& signer, const v1::Period& draft,
                           const AnnouncementMark& mark) {
  using std::chrono::seconds;
  Announcement announcement{draft};
  for (const v1::VehicleClass& each : draft.tariff().classes()) {
    const StoredKey made =
        signer.create_key(mark.key_name(draft, each.name()), KeyPurpose::token,
                          draft.suite() == "rsa" ? Suite::rsa : Suite::g1_basic, {},
                          {.window = seconds(window_end(draft) - draft.announce_time()),
                           .grace = seconds(key_grace),
                           .cap = token_cap,
                           .renew = false});
    const auto& listed = made.versions.front().token_key;
    if (!listed) throw std::runtime_error("pairgated made a token key with no terms");
    announcement.add(*listed);
  }
  return announcement;
}

// If the request repeats the announcement that is missing from the schedule's end: that very entry,
// byte for byte, which its keys' terms and names are enough to make again and to check.
std::optional<Announcement> lost_announcement(Context& context, const Schedule& schedule,
                                              const v1::AnnouncePeriodRequest& request) {
  const std::string list = context.store.read(schedule_key).name;
  // Keys for that position may then be of an attempt that failed.
  if (was_lowering(context.signer, list, schedule.size() + 1)) return std::nullopt;
  const std::vector<TokenKey> keys = context.signer.token_keys().keys;
  // Earlier attempts failed, or there would have been no later one.
  for (auto last = keys.rbegin(); last != keys.rend(); ++last) {
    const auto mark = AnnouncementMark::in(last->key_name);
    if (!mark || mark->schedule_key != list || mark->position != schedule.size() + 1) continue;
    const Seconds window = (last->end_time - last->start_time).count();
    const Seconds then = window_end(draft_of(request, schedule, 0)) - window;
    Announcement again{draft_of(request, schedule, then)};
    try {
      schedule.check_terms(again.period);
    } catch (const std::invalid_argument&) {
      return std::nullopt;
    }
    add_offsets(again.period);
    if (AnnouncementMark::of(list, schedule, again.period).terms != mark->terms) break;
    for (const v1::VehicleClass& each : request.tariff().classes()) {
      const auto key =
          std::ranges::find(keys, mark->key_name(again.period, each.name()), &TokenKey::key_name);
      if (key == keys.end()) return std::nullopt;
      again.add(*key);
    }
    return again;
  }
  return std::nullopt;
}

// The schedule's key, which the first entry makes.
ScheduleKey key_of(Context& context, const Schedule& schedule) {
  if (schedule.size() > 0) return context.store.read(schedule_key);
  const std::string name = new_schedule_key_name(context.store.read(identity_of));
  const StoredKey key =
      context.signer.create_key(name, KeyPurpose::sign, Suite::g1_basic, schedule_dst);
  return {name, key.versions.front().public_key};
}

// Before anything is made for a new entry, and again as it is written.
void require_no_fork(Snapshot db, const Schedule& schedule, bool abandons_lost) {
  require_recovered(db);
  require_compared(db);
  if (!abandons_lost) require_none_missing(db, schedule);
}

// An entry is signed for good. After a setback it could fork the schedule.
void require_fit_to_publish(Context& context) {
  context.store.read(require_recovered);
  context.require_trusted_clock();
}

// `along` runs in the same transaction.
void publish(Context& context, const Schedule& before, const ScheduleKey& key,
             const v1::Period& period, const std::function<void(Transaction)>& along) {
  Schedule after = before.size() == 0 ? Schedule(key.public_key) : before;
  const std::string entry = period.SerializeAsString();
  after.append(entry);
  const Bytes signature = context.signer.sign(key.name, after.statement(), 1).signature;
  after.accept(signature);
  context.store.write(everything, [&](Transaction db) {
    if (!add_to_schedule(db, after.size(), {entry, signature, key.name, after.list_key()}))
      throw schedule_changed();
    along(db);
  });
}

void add_period(Transaction db, Store& store, const Announcement& announcement) {
  add_classes(db, announcement.period, announcement.key_names);
  store.create_sightings(db, announcement.period.number());
}

// Null unless the request repeats an announcement that is lost, which is then in the schedule
// again.
std::optional<v1::Period> repeat_lost(Context& context, const Schedule& schedule,
                                      const v1::AnnouncePeriodRequest& request, Seconds now) {
  if (schedule.size() == 0 || context.store.read(shown_schedule_size) <= schedule.size())
    return std::nullopt;
  const auto lost = lost_announcement(context, schedule, request);
  if (!lost) return std::nullopt;
  publish(context, schedule, key_of(context, schedule), lost->period, [&](Transaction db) {
    require_recovered(db);
    add_period(db, context.store, *lost);
    mark_uncompared(db, lost->period.number());
    report(db,
           {v1::FINDING_KIND_SCHEDULE, lost->period.name(), lost->period.number(), 1,
            "its announcement was repeated, with the keys that it had"},
           now);
  });
  return lost->period;
}

template <class Response>
Response reply(const v1::Period& period) {
  Response response;
  *response.mutable_period() = period;
  for (const std::string& warning : weak_fines(period.tariff())) response.add_warnings(warning);
  return response;
}

}  // namespace

v1::AnnouncePeriodResponse announce_period(Context& context,
                                           const v1::AnnouncePeriodRequest& request) {
  const auto schedule = context.schedule();
  const Seconds now = context.now();
  v1::Period period = draft_of(request, *schedule, now);
  if (const v1::Period* listed = schedule->named(request.name())) {
    if (listed->scheme() == period.scheme() && listed->suite() == period.suite() &&
        listed->end_time() == period.end_time() && has_same_tariff(*listed, period) &&
        (request.start_time() == 0 || listed->start_time() == period.start_time()))
      return reply<v1::AnnouncePeriodResponse>(*listed);
    throw Refusal(Code::already_exists, "PERIOD_EXISTS",
                  "the period \"" + listed->name() + "\" is announced already, on other terms");
  }
  require_fit_to_publish(context);
  context.comparison.finish();
  if (const auto lost = repeat_lost(context, *schedule, request, now))
    return reply<v1::AnnouncePeriodResponse>(*lost);
  require(period.end_time() > now && period.end_time() < now + 3000 * day,
          "a period must end in the future, within eight years");
  as_refusal(Code::invalid_argument, "INVALID_FIELD", [&] { schedule->check_terms(period); });
  add_offsets(period);

  const auto check = [&](Snapshot db) { require_no_fork(db, *schedule, request.abandon_lost()); };
  context.store.read(check);
  const ScheduleKey key = key_of(context, *schedule);
  const Announcement made =
      with_new_keys(context.signer, period, AnnouncementMark::of(key.name, *schedule, period));
  publish(context, *schedule, key, made.period, [&](Transaction db) {
    check(db);
    add_period(db, context.store, made);
    mark_compared(db, period.number());
    set_shown_schedule_size(db, 0);
  });
  return reply<v1::AnnouncePeriodResponse>(made.period);
}

v1::LowerTariffResponse lower_tariff(Context& context, const v1::LowerTariffRequest& request) {
  const auto schedule = context.schedule();
  const v1::Period& listed = period_of(*schedule, request.period());
  v1::Period period = listed;
  *period.mutable_tariff() = request.tariff();
  if (has_same_tariff(period, listed)) return reply<v1::LowerTariffResponse>(listed);
  const auto require_unsettled = [&] {
    if (context.now() < settlement_start(listed)) return;
    throw not_now("SETTLEMENT_OPEN", "settlement has opened, so make corrections instead");
  };
  require_fit_to_publish(context);
  require_unsettled();
  period.set_announce_time(context.now());
  as_refusal(Code::invalid_argument, "INVALID_FIELD", [&] { check_tariff(period.tariff()); });
  as_refusal(Code::failed_precondition, "NOT_LOWER", [&] { schedule->check_terms(period); });

  const auto check = [&](Snapshot db) { require_no_fork(db, *schedule, request.abandon_lost()); };
  context.comparison.finish();
  context.store.read(check);
  const ScheduleKey key = key_of(context, *schedule);
  try {
    context.signer.create_key(lowering_key_name(key.name, schedule->size() + 1), KeyPurpose::sign,
                              Suite::g1_basic);
  } catch (const ServiceError& error) {
    if (error.reason() != "KEY_EXISTS") throw;
  }
  publish(context, *schedule, key, period, [&](Transaction db) {
    check(db);
    require_unsettled();
    apply_tariff(db, period);
    set_shown_schedule_size(db, 0);
  });
  return reply<v1::LowerTariffResponse>(period);
}

v1::GetScheduleResponse get_schedule(Context& context, const v1::GetScheduleRequest& request) {
  return context.schedule()->page(request.start(), schedule_page_bytes);
}

}  // namespace pairgate::toll::backend
