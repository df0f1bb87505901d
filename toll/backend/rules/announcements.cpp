// The schedule: showing it, and adding to it.
#include <absl/time/time.h>

#include "base/hex.hpp"
#include "openssl/random.hpp"
#include "toll_rules/handlers.hpp"
#include "toll_store/periods.hpp"

namespace pairgate::toll::backend {
namespace {

constexpr std::size_t page_bytes = 2 << 20;
// Enough for a million vehicles in time-bound. Cheon's attack takes half its bits off a key's 127.
constexpr std::uint64_t token_cap = std::uint64_t{1} << 36;
// For as long, a unit that is restored can fetch its tokens again.
constexpr Seconds key_grace = 400 * day;

// With a random end, so that no other toll, and no earlier attempt, has it.
std::string new_key_name(const std::string& stem) {
  std::array<std::uint8_t, 6> random{};
  openssl::fill_random(random);
  return "toll/" + stem + '/' + to_hex(random);
}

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

// Returns the key's name.
std::string add_key(const Client& signer, v1::Period& period, const std::string& class_name) {
  using std::chrono::seconds;
  const std::string name = new_key_name(period.name() + '/' + class_name);
  const StoredKey made = signer.create_key(
      name, KeyPurpose::token, period.suite() == "rsa" ? Suite::rsa : Suite::g1_basic, {},
      {.window = seconds(period.end_time() - period.announce_time() + day),
       .grace = seconds(key_grace),
       .cap = token_cap,
       .renew = false});
  const auto& listed = made.versions.front().token_key;
  if (!listed) throw std::runtime_error("pairgated made a token key with no terms");
  v1::ClassKey& key = *period.add_keys();
  key.set_public_key(text_of(listed->public_key));
  key.set_unblinding_key(text_of(listed->unblinding_key));
  key.set_expire_time(listed->expire_time.time_since_epoch().count());
  return name;
}

// `along` runs in the same transaction.
void publish(Context& context, const Schedule& before, const v1::Period& period,
             const std::function<void(Transaction)>& along) {
  Schedule after = before;
  std::string key_name;
  if (before.size() == 0) {
    key_name = new_key_name("schedule");
    const StoredKey key =
        context.signer.create_key(key_name, KeyPurpose::sign, Suite::g1_basic, schedule_dst);
    after = Schedule(key.versions.front().public_key);
  } else {
    key_name = context.store.read(schedule_key_name);
  }
  const std::string entry = period.SerializeAsString();
  after.append(entry);
  const Bytes signature = context.signer.sign(key_name, after.statement(), 1).signature;
  after.accept(signature);
  context.store.write(everything, [&](Transaction db) {
    if (!add_to_schedule(db, after.size(), {entry, signature, key_name, after.list_key()})) {
      throw Refusal(Code::unavailable, "SCHEDULE_CHANGED", "the schedule changed meanwhile", {},
                    std::chrono::milliseconds(100));
    }
    along(db);
  });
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
  require(period.end_time() > now && period.end_time() < now + 3000 * day,
          "a period must end in the future, within eight years");
  as_refusal(Code::invalid_argument, "INVALID_FIELD", [&] { schedule->check_terms(period); });
  add_offsets(period);

  std::vector<std::string> key_names;
  for (const v1::VehicleClass& each : request.tariff().classes())
    key_names.push_back(add_key(context.signer, period, each.name()));
  publish(context, *schedule, period, [&](Transaction db) {
    add_classes(db, period, key_names);
    context.store.create_sightings(db, period.number());
  });
  return reply<v1::AnnouncePeriodResponse>(period);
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
  require_unsettled();
  period.set_announce_time(context.now());
  as_refusal(Code::invalid_argument, "INVALID_FIELD", [&] { check_tariff(period.tariff()); });
  as_refusal(Code::failed_precondition, "NOT_LOWER", [&] { schedule->check_terms(period); });

  publish(context, *schedule, period, [&](Transaction db) {
    require_unsettled();
    apply_tariff(db, period);
  });
  return reply<v1::LowerTariffResponse>(period);
}

v1::GetScheduleResponse get_schedule(Context& context, const v1::GetScheduleRequest& request) {
  return context.schedule()->page(request.start(), page_bytes);
}

}  // namespace pairgate::toll::backend
