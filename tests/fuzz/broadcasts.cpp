// Broadcasts, and the schedule that they are judged by.
#include "harness.hpp"
#include "pairgate/bls.hpp"
#include "protocol/broadcast.hpp"
#include "protocol/tariff_file.hpp"
#include "toll_rules/signer_names.hpp"
#include "wire/tuning.hpp"

namespace pairgate::fuzz {
namespace {

using toll::Broadcast;
using toll::Schedule;

constexpr toll::Seconds opening = 2'000'073'600;
constexpr toll::Place centre{525'200'000, 134'000'000};

const bls::SecretKey& schedule_key() {
  static const auto key = bls::SecretKey::derive(Suite::g1_basic, Bytes(32, 5));
  return key;
}

toll::v1::Period period_numbered(std::uint32_t number) {
  toll::v1::Period period;
  period.set_number(number);
  period.set_name("p" + std::to_string(number));
  period.set_scheme(static_cast<toll::v1::Scheme>(1 + number % 3));
  period.set_suite("g1-basic");
  period.set_start_time(opening + (number - 1) * toll::day);
  period.set_end_time(period.start_time() + toll::day);
  *period.mutable_tariff() = toll::sample_tariff();
  period.set_slots(toll::most_tokens(period.tariff()));
  period.add_offsets()->set_seconds(toll::hour);
  for (const auto& each : period.tariff().classes())
    period.add_keys()->set_public_key(period.name() + each.name());
  return period;
}

const Schedule& known_schedule() {
  static const Schedule schedule = [] {
    Schedule made(schedule_key().public_key());
    for (const int number : {1, 2, 3}) made.append(period_numbered(number).SerializeAsString());
    made.accept(schedule_key().sign(made.statement(), toll::schedule_dst));
    return made;
  }();
  return schedule;
}

Broadcast sent_in(std::uint32_t number) {
  const toll::v1::Period& period = *known_schedule().find(number);
  const toll::one_time::Seed seed{6};
  Broadcast sent{number, 1, period.start_time(), period.start_time() + 20, centre};
  sent.key = toll::one_time::public_key(seed);
  sent.b.resize(period.scheme() == toll::v1::SCHEME_SPOT_RECORD ? 0 : 32, 7);
  sent.token_signature.resize(48, 8);
  sent.sign(seed);
  return sent;
}

bool check_datagram(ByteView input) {
  const std::optional<Broadcast> heard = Broadcast::decode(input);
  if (!heard) return false;
  require(text_in(heard->encode()) == text_in(input), "a broadcast has one encoding");
  const toll::v1::Period* period = heard->period_in(known_schedule());
  if (heard->is_signed()) {
    require(period != nullptr, "a changed broadcast is not signed");
    Broadcast sent = sent_in(heard->period);
    sent.signature = heard->signature;
    require(sent.encode() == heard->encode(), "a changed broadcast is not signed");
  }
  if (period == nullptr) return false;
  heard->message(*period);
  require(toll::is_here_and_now(*period, *heard, heard->time, heard->place) &&
              !toll::is_conflict(*period, *heard, *heard),
          "a broadcast agrees with itself");
  const std::array valid{&*heard};
  require(toll::judge_passage(known_schedule(), heard->time, heard->place, "", valid).tokens == 1,
          "a broadcast counts as one token");
  return true;
}

// An entry that the operator would sign, as the first or as the fourth.
bool check_period(ByteView input) {
  Schedule schedule =
      take_number(input) == 0 ? Schedule(schedule_key().public_key()) : known_schedule();
  const std::string head = schedule.head();
  if (refuses<KeyListError>([&] { schedule.append(std::string(text_in(input))); })) {
    require(schedule.head() == head, "a refused entry changes nothing");
    return false;
  }
  for (std::uint32_t number = 1; number <= schedule.period_count(); ++number) {
    const toll::v1::Period& period = *schedule.find(number);
    require(schedule.at(period.start_time()) == &period &&
                schedule.at(period.end_time() - 1) == &period &&
                schedule.named(period.name()) == &period,
            "periods never overlap, or share a name");
    require(toll::settlement_deadline(period) > period.end_time(), "settlement follows a period");
    require(toll::tokens_due(period, period.start_time(), centre) <= period.slots(),
            "a vehicle has slots for what is due");
  }
  schedule.accept(schedule_key().sign(schedule.statement(), toll::schedule_dst));
  require(Schedule::decode(schedule.encode()).head() == schedule.head(),
          "a schedule survives being saved");
  return true;
}

bool check_schedule(ByteView input) {
  Schedule schedule;
  if (refuses<KeyListError>([&] { schedule = Schedule::decode(text_in(input)); })) return false;
  require(schedule.size() == 0 || schedule.head() == known_schedule().head(),
          "a changed schedule is refused");
  return true;
}

bool check_given_back(ByteView input) {
  toll::v1::RestoreScheduleRequest held;
  if (!held.ParseFromArray(input.data(), static_cast<int>(input.size()))) return false;
  Schedule schedule(schedule_key().public_key());
  if (refuses<KeyListError>([&] { schedule.take_back(held); })) {
    require(schedule.size() == 0, "entries that are refused change nothing");
    return false;
  }
  require(schedule.head() == known_schedule().head(), "only signed entries are taken back");
  return true;
}

bool check_request_id(ByteView input) {
  const auto named = toll::backend::request_named(input);
  if (!named) return false;
  const Bytes again = named->settled ? settlement_id(named->requester, 0, *named->settled)
                                     : issuance_id(named->requester, named->first_index, {});
  const auto reread = toll::backend::request_named(again);
  require(named->first_index >> 62 == 0 && reread && reread->first_index == named->first_index &&
              reread->requester.unit == named->requester.unit,
          "a request's id reads back");
  return true;
}

bool check_key_name(ByteView input) {
  const auto mark = toll::backend::AnnouncementMark::in(text_in(input));
  if (!mark) return false;
  const std::string again = mark->key_name(period_numbered(1), "car");
  require(text_in(input).ends_with(again.substr(again.rfind('/'))), "a key's mark reads back");
  return true;
}

}  // namespace

Target broadcasts() {
  wire::silence_grpc_log();
  const auto entry = [](std::uint8_t place, std::uint32_t number) {
    return joined({place}, to_bytes(period_numbered(number).SerializeAsString()));
  };
  return {
      {"datagram", check_datagram, {sent_in(1).encode(), sent_in(2).encode(), sent_in(3).encode()}},
      {"period", check_period, {entry(0, 1), entry(1, 2), entry(1, 4)}},
      {"schedule", check_schedule, {to_bytes(known_schedule().encode())}},
      {"given back",
       check_given_back,
       {to_bytes(known_schedule().lacking_from({}).SerializeAsString())}},
      {"request id", check_request_id, {Bytes(64, 1), Bytes(64, 0xff)}},
      {"key name", check_key_name, {to_bytes("toll/may/car/" + std::string(36, 'a'))}}};
}

}  // namespace pairgate::fuzz
