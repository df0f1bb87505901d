#include "street.hpp"
#include "support/eventually.hpp"

namespace pairgate::toll::test {
namespace {

constexpr auto accepted = v1::SIGHTING_VERDICT_ACCEPTED;
constexpr auto conflict = v1::SIGHTING_VERDICT_CONFLICT;
constexpr auto discarded = v1::SIGHTING_VERDICT_DISCARDED;
constexpr auto invalid = v1::SIGHTING_VERDICT_INVALID;

// Opens a case of conflict against the driver, on results of gate-1 and gate-2.
std::uint64_t reuse(Street& street, const Driver& driver) {
  street.set_time(dawn + hour);
  street.upload({Street::passage(driver, 0, dawn)}, "gate-1");
  street.upload(
      {Street::identified(Street::passage(driver, 0, dawn + minute), driver.vehicle.plate())},
      "gate-2");
  return street.cases().back().id();
}

v1::Case contest(const Street& street, const Driver& driver, std::uint64_t id,
                 const std::string& objection) {
  v1::ContestCaseRequest request;
  request.set_unit_key(driver.key);
  request.set_case_id(id);
  request.set_objection(objection);
  return street.link().call<v1::ContestCaseResponse>(request).toll_case();
}

v1::TollCaller first_reader(const Street& street) {
  return street.link().call<v1::ListCallersResponse>(v1::ListCallersRequest()).callers(0);
}

TEST_CASE("the server believes no broadcast that it has not checked itself") {
  Street street;
  Driver driver = street.driver("B1", 2);
  const v1::Record genuine = Street::passage(driver, 0, dawn);
  v1::Record record = genuine;
  record.set_time(dawn + 11);
  CHECK(street.verdict_on(record) == v1::SIGHTING_VERDICT_NOT_HERE_AND_NOW);
  record = genuine;
  centre.write(*record.mutable_position());
  CHECK(street.verdict_on(record) == v1::SIGHTING_VERDICT_NOT_HERE_AND_NOW);

  record = Street::record_at(dawn, ring);
  for (std::size_t i = 0; i < genuine.broadcasts(0).size(); ++i)
    (*record.add_broadcasts() = genuine.broadcasts(0))[i] ^= 1;
  const v1::RecordResult spoiled = street.upload({record}).results(0);
  for (const int verdict : spoiled.verdicts()) CHECK(verdict != accepted);

  driver.tokens[0].signature = driver.tokens[1].signature;
  CHECK(street.verdict_on(Street::passage(driver, 0, dawn)) == invalid);
  CHECK(street.verdict_on(genuine) == accepted);
}

TEST_CASE("a time-bound token is good for its own interval only") {
  Street street(v1::SCHEME_TIME_BOUND);
  const Driver driver = street.driver("B1", 4);
  street.set_time(dawn + hour);
  CHECK(street.verdict_on(Street::passage(driver, 2, dawn + 299)) == accepted);
  CHECK(street.verdict_on(Street::passage(driver, 2, dawn + 300)) == invalid);
  CHECK(street.verdict_on(Street::passage(driver, 3, dawn + 300)) == accepted);
  CHECK(street.verdict_on(Street::passage(driver, 3, dawn + 301, centre)) == conflict);
}

TEST_CASE("a conflict is found in any order of uploads, and only a conflict") {
  Street street;
  const Driver driver = street.driver("B1", 6);
  street.set_time(dawn + hour);
  // The middle one is within reach of both others, which are too far from each other.
  const auto north = [](int metres) {
    return Place{ring.latitude_e7 + 90 * metres, ring.longitude_e7};
  };
  std::array order{0, 150, 300};
  std::size_t token = 0;
  do {
    std::vector<v1::SightingVerdict> verdicts;
    verdicts.reserve(order.size());
    for (const int metres : order)
      verdicts.push_back(street.verdict_on(Street::passage(driver, token, dawn, north(metres))));
    CHECK(std::count(verdicts.begin(), verdicts.end(), conflict) == 1);
    CHECK(verdicts[order[2] == 150 ? 1 : 2] == conflict);
    ++token;
  } while (std::next_permutation(order.begin(), order.end()));
  CHECK(street.cases().empty());
}

TEST_CASE("two readers, or a backlog sent twice, accuse nobody and count once") {
  Street street;
  const Driver driver = street.driver("B1", 1);
  street.set_time(dawn + hour);
  std::vector backlog{Street::passage(driver, 0, dawn), Street::silence("X1", dawn + minute),
                      Street::silence("X1", dawn + 2 * minute)};
  backlog[0].set_sequence(1);
  backlog[1].set_sequence(2);
  backlog[2].set_sequence(5);
  for (int i = 0; i < 3; ++i) CHECK(street.upload(backlog).results(0).verdicts(0) == accepted);
  CHECK(street.upload(backlog, "gate-2").results(0).verdicts(0) == accepted);
  CHECK(street.verdict_on(Street::passage(driver, 0, dawn + 59), "gate-3") == accepted);
  CHECK(street.cases().empty());
  CHECK(first_reader(street).records() == 3);
  CHECK(first_reader(street).missing() == 2);
}

TEST_CASE("a conflict goes to the plate that completed it, and never to the first user") {
  Street street;
  const Driver lender = street.driver("B1", 1);
  street.import("B2");
  street.set_time(dawn + hour);
  const v1::Record first = Street::passage(lender, 0, dawn);
  const v1::Record second = Street::passage(lender, 0, dawn + minute);
  CHECK_FALSE(street.upload({first}).results(0).wants_plate());
  CHECK(street.upload({second}).results(0).wants_plate());
  CHECK(street.verdict_on(Street::identified(first, "B1"), "gate-2") == accepted);
  street.upload({Street::identified(second, "b-2"), Street::identified(second, "B 2")});

  REQUIRE(street.cases().size() == 1);
  const v1::Case opened = street.cases()[0];
  CHECK(std::tuple(opened.account(), opened.proven(), opened.fine()) ==
        std::tuple("B2", true, 6000));
  CHECK(opened.evidence(0).broadcast() == first.broadcasts(0));
  CHECK(opened.evidence(1).broadcast() == second.broadcasts(0));
}

TEST_CASE("in spot-record the server matches a broadcast with the plate's own secret") {
  Street street(v1::SCHEME_SPOT_RECORD);
  const Driver driver = street.driver("B1", 3);
  street.import("B2");
  street.set_time(dawn + hour);
  const auto under = [&](const std::string& plate, int token, Seconds time) {
    v1::Record record = Street::passage(driver, token, time);
    record.set_plate(plate);
    return street.verdict_on(record);
  };
  for (int i = 0; i < 3; ++i) CHECK(under("B2", i, dawn + 30 + i * minute) == invalid);
  CHECK(under("B1", 0, dawn + 30) == accepted);
  CHECK(under("B1", 0, dawn + 90) == conflict);
  REQUIRE(street.cases().size() == 2);
  CHECK(std::tuple(street.cases()[0].plate(), street.cases()[0].kind()) ==
        std::tuple("B2", v1::CASE_KIND_NO_TOKEN));
  CHECK(std::tuple(street.cases()[1].plate(), street.cases()[1].kind()) ==
        std::tuple("B1", v1::CASE_KIND_CONFLICT));
}

TEST_CASE("a passage is judged by when it happened, until the upload allowance ends") {
  Street street;
  const Driver driver = street.driver("B1", 3);
  const Seconds last = street.period.end_time() - 2;
  CHECK(street.verdict_on(Street::passage(driver, 0, last)) == discarded);
  street.announce("june", dawn + 30 * day, v1::SCHEME_NO_RECORD);
  street.set_time(last + 5);
  CHECK(street.verdict_on(Street::passage(driver, 0, last)) == accepted);
  CHECK(street.verdict_on(Street::passage(driver, 2, last + 2)) == invalid);
  street.set_time(last + 2 * day);
  CHECK(street.verdict_on(Street::passage(driver, 1, last)) == accepted);
  street.set_time(settlement_start(street.period));
  CHECK(street.verdict_on(Street::passage(driver, 2, last)) == discarded);

  street.give_back(driver, driver.tokens);
  // Not even a clock that is set back reopens it.
  street.set_time(last + day);
  CHECK(street.verdict_on(Street::passage(driver, 2, last)) == discarded);
  street.set_time(settlement_start(street.period));
  CHECK(street.settle(driver).seen() == 2);
}

TEST_CASE("suspicions open a case at the set number, against the owner of the day, or expire") {
  Street street;
  street.announce("june", dawn + 60 * day, v1::SCHEME_NO_RECORD);
  const Driver seller = street.driver("B1", 1);
  street.set_time(dawn + hour);
  street.upload({Street::silence("B1", dawn + minute), Street::silence("b-1", dawn + minute + 5),
                 Street::silence("B1", dawn + 2 * minute), Street::silence("X1", dawn + minute),
                 Street::silence("X1", dawn + 2 * minute)});
  // The tariff asks for no more than this one had, whatever the reader thinks.
  v1::Record enough = Street::passage(seller, 0, dawn + 3 * minute);
  enough.set_plate("B1");
  enough.set_suspicion(v1::CASE_KIND_TOO_FEW);
  street.upload({enough});

  street.end(seller, false);
  v1::VehicleRow row;
  row.set_account("buyer");
  street.import("B1", row);
  street.upload({Street::silence("B1", street.now())});
  CHECK(street.cases().empty());
  street.upload({Street::silence("B1", dawn + 4 * minute)});
  REQUIRE(street.cases().size() == 1);
  CHECK(std::tuple(street.cases()[0].account(), street.cases()[0].proven(),
                   street.cases()[0].evidence_size()) == std::tuple("B1", false, 3));

  street.set_time(dawn + 31 * day);
  street.upload({Street::silence("X1", street.now())});
  CHECK(street.cases().size() == 1);
}

TEST_CASE("a reader whose clock is off is quarantined, and the operator is warned") {
  Street street;
  const Driver driver = street.driver("B1", 1);
  street.set_time(dawn + 5 * hour);
  const Seconds error = GENERATE(3 * hour, -3 * hour);
  const auto response =
      street.upload({Street::passage(driver, 0, dawn), Street::silence("B1", dawn + minute),
                     Street::silence("B1", dawn + 2 * minute), Street::silence("B1", dawn + hour)},
                    "gate-1", error);
  CHECK(response.results(0).verdicts(0) == discarded);
  CHECK(street.cases().empty());
  CHECK(first_reader(street).clock_offset() == error);
  CHECK(first_reader(street).discarded() == 4);
  CHECK(street.link()
            .call<v1::GetStatusResponse>(v1::GetStatusRequest())
            .warnings(0)
            .ends_with(response.quarantine()));
  CHECK_FALSE(street.upload({}).quarantine().empty());

  v1::ReleaseReaderRequest release;
  release.set_reader("gate-1");
  street.link().call<v1::ReleaseReaderResponse>(release);
  CHECK(street.verdict_on(Street::passage(driver, 0, dawn + hour)) == accepted);
}

TEST_CASE("a reader that rejects most traffic is quarantined, and its accusations are withdrawn") {
  Street street;
  street.set_time(dawn + 2 * hour);
  // One vehicle cannot do it, however often it passes.
  for (Seconds i = 0; i < 40; ++i)
    CHECK(street.upload({Street::silence("B1", dawn + 20 + i * 5)}).quarantine().empty());
  const auto [good_in_ten, count] = GENERATE(std::pair(0, 11), std::pair(4, 56));
  for (int i = 0; i < count; ++i) {
    const Seconds time = dawn + (i + 10) * minute;
    const v1::Record record = i % 10 < good_in_ten ? Street::record_at(time, ring)
                                                   : Street::silence("X" + std::to_string(i), time);
    CHECK(street.upload({record}).quarantine().empty() == (i < count - 1));
  }
  REQUIRE_FALSE(street.cases().empty());
  for (const v1::Case& each : street.cases()) CHECK(each.state() == v1::CASE_STATE_VOIDED);
}

TEST_CASE("a reader whose clock is a little slow suspects nobody, and the operator is warned") {
  Street street;
  street.set_time(dawn + hour);
  const auto three_times = [&](const std::string& plate, Seconds clock_error) {
    street.upload({Street::silence(plate, dawn + minute), Street::silence(plate, dawn + 2 * minute),
                   Street::silence(plate, dawn + 3 * minute)},
                  "gate-1", clock_error);
    return street.cases().size();
  };
  CHECK(three_times("B1", -8) == 0);
  CHECK(street.link()
            .call<v1::GetStatusResponse>(v1::GetStatusRequest())
            .warnings(0)
            .starts_with("the reader \"gate-1\" was 8 s behind"));
  CHECK(three_times("B2", -7) == 1);
}

TEST_CASE("a cheat's token, sent in the name of a vehicle that paid in full, does not accuse it") {
  Street street;
  const Driver cheat = street.driver("B1", 1);
  const Driver victim = street.driver("B2", 2);
  street.set_time(dawn + hour);
  street.upload({Street::passage(cheat, 0, dawn + 30)});
  const Seconds time = dawn + 90;
  v1::Record record = Street::passage(cheat, 0, time, centre);
  record.add_broadcasts(Street::passage(victim, 0, time, centre).broadcasts(0));
  CHECK(street.upload({record}).results(0).wants_plate());
  record.add_broadcasts(Street::passage(victim, 1, time, centre).broadcasts(0));
  CHECK_FALSE(street.upload({record}).results(0).wants_plate());
  CHECK(street.verdict_on(Street::identified(record, "B2")) == conflict);
  CHECK(street.cases().empty());
}

TEST_CASE("a sale that is recorded late takes the later cases from the seller") {
  Street street;
  const Driver seller = street.driver("B1", 1);
  street.decide(reuse(street, seller), v1::CASE_STATE_UPHELD);
  const Seconds sale = dawn + 10 * minute;
  for (const int minutes : {8, 9, 11, 12, 13, 14})
    street.upload({Street::silence("B1", dawn + minutes * minute)});
  street.decide(2, v1::CASE_STATE_UPHELD);
  street.decide(3, v1::CASE_STATE_UPHELD);

  v1::EndVehicleRequest end;
  end.set_vehicle(seller.vehicle.id());
  end.set_time(sale);
  street.link().call<v1::EndVehicleResponse>(end);
  v1::VehicleRow row;
  row.set_account("buyer");
  row.set_start_time(sale);
  street.import("B1", row);

  const std::vector<v1::Case> cases = street.cases();
  CHECK(std::tuple(cases[0].account(), cases[0].state()) ==
        std::tuple("B1", v1::CASE_STATE_UPHELD));
  CHECK(cases[1].state() == v1::CASE_STATE_VOIDED);
  CHECK(std::tuple(cases[2].account(), cases[2].state()) ==
        std::tuple("buyer", v1::CASE_STATE_OPEN));
  v1::GetAccountRequest account;
  account.set_account("B1");
  CHECK(street.link().call<v1::GetAccountResponse>(account).statement().account().balance() ==
        6000);
}

TEST_CASE("voiding a reader's results reverses the fines that rest on them") {
  Street street;
  const Driver driver = street.driver("B1", 3);
  street.decide(reuse(street, driver), v1::CASE_STATE_UPHELD);
  street.upload({Street::passage(driver, 1, dawn + 2 * minute),
                 Street::passage(driver, 2, dawn + 3 * minute)});
  CHECK(street.statement(driver).account().balance() == 6000);
  CHECK(street.void_results("gate-2", dawn, dawn + minute) == 0);
  CHECK(street.void_results("gate-1", dawn, dawn + 1) == 1);
  CHECK(street.void_results("gate-2", dawn, dawn + hour) == 0);
  CHECK(street.statement(driver).account().balance() == 0);
  CHECK(refusal([&] { street.decide(1, v1::CASE_STATE_UPHELD); }) == "CASE_CLOSED");

  street.set_time(settlement_start(street.period));
  street.give_back(driver, driver.tokens);
  CHECK(street.settle(driver).seen() == 2);
  street.decide(2, v1::CASE_STATE_UPHELD);
  CHECK(street.void_results("gate-1", dawn, dawn + 2 * minute + 1) == 1);
  CHECK(street.cases()[1].count() == 1);
  CHECK(street.statement(driver).account().balance() == 500 + 2 * 4);
}

TEST_CASE("a driver reaches and contests only their own cases, once and in time") {
  Street street;
  const Driver driver = street.driver("B1", 1);
  const Driver other = street.driver("B2", 1);
  const std::uint64_t id = reuse(street, driver);
  v1::ListCasesRequest list;
  const auto count_for = [&](const std::string& key) {
    list.set_unit_key(key);
    return street.link().call<v1::ListCasesResponse>(list).cases_size();
  };
  CHECK(count_for(driver.key) == 1);
  CHECK(count_for(other.key) == 0);
  CHECK(refusal([&] { count_for(std::string(32, 'x')); }) == "UNKNOWN_UNIT");
  CHECK(refusal([&] { contest(street, other, id, "not mine"); }) == "CASE_NOT_FOUND");

  street.decide(id, v1::CASE_STATE_UPHELD);
  street.decide(id, v1::CASE_STATE_UPHELD);
  CHECK(contest(street, driver, id, "it was parked").state() == v1::CASE_STATE_CONTESTED);
  CHECK(contest(street, driver, id, "it was parked").state() == v1::CASE_STATE_CONTESTED);
  CHECK(refusal([&] { contest(street, driver, id, "again"); }) == "CASE_CLOSED");
  CHECK(street.statement(driver).account().balance() == 6000);
  street.decide(id, v1::CASE_STATE_DISMISSED);
  CHECK(street.statement(driver).account().balance() == 0);

  const std::uint64_t old = reuse(street, other);
  street.decide(old, v1::CASE_STATE_UPHELD);
  street.set_time(street.now() + 30 * day);
  CHECK(refusal([&] { contest(street, other, old, "too late"); }) == "CASE_CLOSED");
}

TEST_CASE("evidence outlasts closing while a case is open, and then through the appeal window") {
  Street street;
  const Driver driver = street.driver("B1", 1);
  const std::uint64_t id = reuse(street, driver);
  street.set_time(dawn + 100 * day);
  street.close();
  street.decide(id, v1::CASE_STATE_UPHELD);
  CHECK(street.statement(driver).entries().rbegin()->period() == 0);
  street.set_time(dawn + 130 * day - 1);
  street.close();
  CHECK(street.cases()[0].evidence_size() == 2);
  street.set_time(dawn + 130 * day);
  CHECK(pairgate::test::eventually([&] { return street.cases()[0].evidence().empty(); }));
}

// As a reader that keeps its records sends one again.
v1::UploadResponse send_again(const Street& street, v1::Record record, const std::string& message) {
  v1::UploadRequest request;
  request.set_reader("gate-9");
  request.set_queue_id("queue");
  request.set_clock_time(street.now());
  request.mutable_keeping()->set_again(true);
  record.set_sequence(1);
  record.add_messages(message);
  *request.add_records() = record;
  return street.link().call<v1::UploadResponse>(request);
}

TEST_CASE("a reader cannot frame a driver by naming their token for a broadcast of its own") {
  Street street(v1::SCHEME_SPOT_RECORD);
  const Driver victim = street.driver("B1", 1);
  Driver framer = street.driver("B2", 1);
  street.set_time(dawn + hour);
  const std::string message = text_of(victim.tokens[0].message);
  framer.tokens[0].signature = victim.tokens[0].signature;
  const v1::Record made_up = Street::passage(framer, 0, dawn + 5 * minute);
  REQUIRE(send_again(street, made_up, message).results(0).verdicts(0) == accepted);

  v1::Record honest = Street::passage(victim, 0, dawn + 30);
  honest.set_plate("B1");
  CHECK(street.verdict_on(honest) == accepted);
  CHECK(street.cases().empty());
  CHECK(refusal([&] { send_again(street, honest, message); }) == "INVALID_FIELD");
  CHECK(refusal([&] { send_again(street, made_up, message + 'x'); }) == "INVALID_FIELD");
}

TEST_CASE("an upload that breaks a limit is refused whole") {
  Street street;
  v1::Record record = Street::record_at(dawn, ring);
  CHECK(refusal([&] { street.upload(std::vector(max_request_items + 1, record)); }) ==
        "TOO_MANY_ITEMS");
  CHECK(refusal([&] { street.upload({record}, "no spaces"); }) == "INVALID_FIELD");
  CHECK(refusal([&] { street.upload({Street::record_at(-1, ring)}); }) == "INVALID_FIELD");
  CHECK(refusal([&] { street.upload({Street::record_at(dawn, {INT32_MAX, 0})}); }) ==
        "INVALID_FIELD");
  record.set_sequence(7);
  CHECK(refusal([&] { street.upload({record, record}); }) == "INVALID_FIELD");
  street.upload({});
  CHECK(first_reader(street).records() == 0);
}

}  // namespace
}  // namespace pairgate::toll::test
