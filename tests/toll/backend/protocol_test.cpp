#include "protocol/hashes.hpp"
#include "protocol/names.hpp"
#include "street.hpp"
#include "support/hex.hpp"

namespace pairgate::toll::test {
namespace {

using pairgate::test::complaint;

v1::Period sample_period() {
  v1::Period period;
  period.set_scheme(v1::SCHEME_NO_RECORD);
  *period.mutable_tariff() = sample_tariff();
  return period;
}

// The values come from Python's hashlib, by the text of docs/reference/formats.md.
TEST_CASE("the hashes are the documented ones") {
  const auto hex = [](const Digest& digest) { return pairgate::test::to_hex(digest); };
  const Bytes r(32, 1);
  const Bytes key(33, 2);
  v1::Unit unit;
  unit.set_vehicle_id(std::string(16, 3));
  const Digest a = hash_a(v1::SCHEME_NO_RECORD, r, key, dawn);
  const Digest b = hash_b(v1::SCHEME_NO_RECORD, unit, Bytes(32, 4));
  CHECK(hex(message_of(a, b)) ==
        "581efb185596aa9cb9c2e28f630fe4cf2bf4d4177b37d6421d5cabfedfb63558");
  CHECK(hex(hash_a(v1::SCHEME_TIME_BOUND, r, key, dawn)) ==
        "eb38c6c7324fa56d496e58208192f9a0b49836a20fe119e4424982b8b408547d");
  CHECK(tagged_hash("a", {view_of("xy"), view_of("z")}) !=
        tagged_hash("a", {view_of("x"), view_of("yz")}));
}

TEST_CASE("a broadcast has one encoding, and junk has none") {
  const one_time::Seed seed{1};
  Broadcast broadcast{7,
                      1,
                      dawn,
                      dawn + 5,
                      {-1, -1'799'999'999},
                      {9},
                      one_time::public_key(seed),
                      Bytes(32, 8),
                      Bytes(48, 7)};
  broadcast.sign(seed);
  Bytes datagram = broadcast.encode();
  const Broadcast decoded = Broadcast::decode(datagram).value_or(Broadcast());
  CHECK(decoded.encode() == datagram);
  CHECK(decoded.is_signed());
  for (std::size_t size = 0; size < datagram.size(); ++size)
    CHECK_FALSE(Broadcast::decode(ByteView(datagram).first(size)));
  datagram.push_back(0);
  CHECK_FALSE(Broadcast::decode(datagram));
}

TEST_CASE("two broadcasts conflict only across intervals, or beyond a vehicle's speed") {
  const auto at = [](Seconds time, int metres) {
    return Broadcast{1, 0, time - time % minute, time, {90 * metres, 0}};
  };
  const v1::Period period = sample_period();
  CHECK(is_conflict(period, at(dawn - 1, 0), at(dawn, 0)));
  // 300 km/h for 12 s is 1,000 m, and each position may be 50 m off.
  CHECK_FALSE(is_conflict(period, at(dawn, 0), at(dawn + 11, 1090)));
  CHECK(is_conflict(period, at(dawn, 0), at(dawn + 11, 1110)));
  CHECK(is_conflict(period, at(dawn + 11, 1110), at(dawn, 0)));
}

TEST_CASE("a reader asks nothing within the margin of a zone's edge") {
  const v1::Period period = sample_period();
  const auto due = [&](int metres_inside, double margin) {
    return tokens_due(period, dawn, {524'800'000 + 90 * metres_inside, 134'000'000}, margin);
  };
  CHECK(due(-1, 0) == 1);
  CHECK(due(1, 0) == 2);
  CHECK(due(49, 50) == 1);
  CHECK(due(51, 50) == 2);
  CHECK(tokens_due(period, dawn, {0, 0}) == 0);
}

TEST_CASE("rush hours follow local time through a change of the clocks") {
  TollSite site;
  const v1::Period period = site.announce("year", dawn + 200 * day, v1::SCHEME_NO_RECORD);
  // Berlin goes from UTC+2 to UTC+1 on 2033-10-30, a Sunday.
  const Seconds sunday = dawn + 164 * day;
  REQUIRE(period.offsets_size() == 2);
  CHECK(period.offsets(1).start_time() == sunday + hour);
  CHECK(tokens_due(period, sunday - 2 * day + 5 * hour - 1, centre) == 2);
  CHECK(tokens_due(period, sunday - 2 * day + 5 * hour, centre) == 3);
  CHECK(tokens_due(period, sunday + 12 * hour, centre) == 1);
  CHECK(tokens_due(period, sunday + day + 6 * hour - 1, centre) == 2);
  CHECK(tokens_due(period, sunday + day + 6 * hour, centre) == 3);

  v1::Tariff tariff = sample_tariff();
  for (const char* name : {"Mars/Olympus", "/etc/localtime", "Europe/../UTC", ""}) {
    tariff.set_time_zone(name);
    CHECK(refusal([&] { site.announce("next", dawn + 300 * day, v1::SCHEME_NO_RECORD, tariff); }) ==
          "INVALID_FIELD");
  }
}

TEST_CASE("a schedule that is rewritten, cut or another toll's is refused") {
  const Street street;
  const Schedule first = street.link().schedule();
  street.announce("june", dawn + 30 * day, v1::SCHEME_TIME_BOUND);
  const Schedule both = street.link().schedule(first);
  CHECK(both.head() == Schedule::decode(both.encode()).head());
  CHECK(street.announce("may", dawn + day, v1::SCHEME_NO_RECORD).keys(0).public_key() ==
        street.period.keys(0).public_key());
  CHECK(refusal([&] { street.announce("may", dawn + day, v1::SCHEME_TIME_BOUND); }) ==
        "PERIOD_EXISTS");

  const auto fault_in = [&](const auto& change) {
    v1::Period period = *both.find(2);
    change(period);
    v1::GetScheduleResponse page = both.page(1, SIZE_MAX);
    page.set_entries(0, period.SerializeAsString());
    return complaint<KeyListError>([&] { Schedule(first).extend(page); });
  };
  CHECK(fault_in([](v1::Period&) {}).empty());
  CHECK(fault_in([](v1::Period& period) { period.set_name("july"); }).ends_with("does not match"));
  CHECK(fault_in([&](v1::Period& period) {
          *period.mutable_keys(0) = street.period.keys(1);
        }).ends_with("may have one key"));
  CHECK(fault_in([](v1::Period& period) {
          period.set_announce_time(period.start_time() - minute);
        }).ends_with("an hour before its start"));
  CHECK_THROWS_AS(Schedule(both).extend(first.page(0, SIZE_MAX)), KeyListError);
  CHECK_THROWS_AS(Street().link().schedule(first), KeyListError);
}

TEST_CASE("a token under any key but the listed one is refused") {
  Street street;
  const Bytes seed(32, 1);
  v1::Unit unit = street.enrol(street.import("B1").code(), unit_key(seed));
  unit.set_vehicle_class("truck");
  CHECK_THROWS_AS(Holder(seed, unit, street.period).issue(street.link(), 0, 2), ServiceError);
}

TEST_CASE("plates match whatever their case, spaces or dashes") {
  for (const char* plate :
       {"m\u00fc-ab 12", "MU\u0308\u00a0AB\u201312", " M\u00dc.AB\uff11\uff12\t"})
    CHECK(plate_key(plate) == "M\u00dcAB12");
  for (const char* junk : {"", " - ", "=1+1", "A\nB", "\xff", "ABCDEFGH123456789"})
    CHECK_FALSE(plate_key(junk));
}

TEST_CASE("a fine that lets its cheat gain is warned of") {
  v1::Tariff tariff = sample_tariff();
  CHECK(weak_fines(tariff).empty());
  // A truck's token costs 10, and a tenth are heard.
  tariff.mutable_fines()->set_false_return(101);
  tariff.mutable_fines()->set_conflict(1001);
  CHECK(weak_fines(tariff).empty());
  tariff.mutable_fines()->set_false_return(100);
  tariff.mutable_fines()->set_conflict(1000);
  CHECK(weak_fines(tariff).size() == 2);
}

}  // namespace
}  // namespace pairgate::toll::test
