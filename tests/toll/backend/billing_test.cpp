#include <future>

#include "sql/database.hpp"
#include "street.hpp"
#include "toll_rules/handlers.hpp"
#include "toll_store/folder_store.hpp"

namespace pairgate::toll::test {
namespace {

constexpr Money price = 4;

v1::VehicleRow account(const std::string& name, Money limit, bool prepaid = false) {
  v1::VehicleRow row;
  row.set_account(name);
  row.set_credit_limit(limit);
  row.set_prepaid(prepaid);
  return row;
}

v1::PostEntryRequest entry(v1::EntryKind kind, const std::string& name, Money amount) {
  v1::PostEntryRequest request;
  request.set_kind(kind);
  request.set_account(name);
  request.set_amount(amount);
  request.set_reference("reference-1");
  request.set_reason("a reason");
  return request;
}

std::vector<HeldToken> from(const Driver& driver, std::ptrdiff_t first) {
  return {driver.tokens.begin() + first, driver.tokens.end()};
}

TEST_CASE("a code enrols one unit, however it is typed") {
  const Street street;
  std::string code = street.import("B 1").code();
  const std::string key(32, 'k');
  CHECK(refusal([&] { street.enrol("ABCDE", key); }) == "UNKNOWN_CODE");
  const v1::Unit unit = street.enrol(code, key);
  std::replace(code.begin(), code.end(), '-', ' ');
  std::replace(code.begin(), code.end(), '0', 'o');
  CHECK(street.enrol(code, key).vehicle_id() == unit.vehicle_id());
  CHECK(refusal([&] { street.enrol(code, std::string(32, 'x')); }) == "UNKNOWN_CODE");
  CHECK(refusal([&] { street.enrol(street.import("B 2").code(), key); }) == "UNIT_IN_USE");
  CHECK(street.import("b-1", account("B 1", 1'000'000)).code().empty());
}

TEST_CASE("a request for tokens is charged once, and only within the credit limit") {
  Street street;
  const Driver driver = street.driver("B1", 0, account("fleet", 10 * price));
  const auto issue = [&](std::uint64_t first, std::size_t count) {
    return driver.holder.issue(street.link(), first, count);
  };
  auto twin = std::async(std::launch::async, issue, 0, 6);
  const Issued one = issue(0, 6);
  const Issued other = twin.get();
  CHECK(one.repeat != other.repeat);
  CHECK(one.tokens.back().signature == other.tokens.back().signature);
  CHECK(refusal([&] { issue(5, 2); }) == "INDEX_REUSED");
  CHECK(refusal([&] { issue(0, 5); }) == "INDEX_REUSED");
  CHECK(refusal([&] { issue(6, 5); }) == "CREDIT_LIMIT");
  CHECK(refusal([&] { street.driver("B2", 5, account("FLEET", 10 * price)); }) == "CREDIT_LIMIT");
  CHECK_FALSE(issue(6, 4).repeat);
  CHECK(street.statement(driver).account().unsettled() == 10 * price);

  street.set_time(street.period.end_time());
  CHECK(issue(0, 6).repeat);
  CHECK(refusal([&] { issue(100, 1); }) == "NOT_ISSUING");
}

TEST_CASE("an outage of pairgated charges nobody, accuses nobody and uses up no return") {
  Street street;
  const Driver driver = street.driver("B1", 2);
  street.signer().stop();
  ClientOptions hasty = street.client();
  hasty.retry_timeout = {};
  const Link link(hasty);
  CHECK(refusal([&] { driver.holder.issue(link, 2, 3); }) == "SIGNER_UNAVAILABLE");

  v1::UploadRequest upload;
  upload.set_reader("gate-1");
  upload.set_queue_id("queue");
  upload.set_clock_time(dawn);
  *upload.add_records() = Street::passage(driver, 0, dawn);
  upload.mutable_records(0)->set_sequence(1);
  CHECK(refusal([&] { link.call<v1::UploadResponse>(upload); }) == "SIGNER_UNAVAILABLE");

  street.set_time(settlement_start(street.period));
  const auto back = street.request_of<v1::ReturnTokensRequest>(driver, from(driver, 1));
  CHECK(refusal([&] { link.call<v1::ReturnTokensResponse>(back); }) == "SIGNER_UNAVAILABLE");
  const v1::Bill bill = street.settle(driver);
  CHECK(bill.issued() == 2);
  CHECK(bill.invalid() == 0);
}

TEST_CASE("only a vehicle's own unseen tokens are refunded, each once, and it learns so last") {
  const auto scheme = GENERATE(v1::SCHEME_NO_RECORD, v1::SCHEME_TIME_BOUND, v1::SCHEME_SPOT_RECORD);
  Street street(scheme);
  const Driver driver = street.driver("B1", 8);
  const Driver friend_of_theirs = street.driver("B2", 1);
  v1::Record heard = Street::passage(driver, 0, dawn);
  heard.set_plate("b 1");
  REQUIRE(street.verdict_on(heard) == v1::SIGHTING_VERDICT_ACCEPTED);

  street.set_time(settlement_start(street.period) - 1);
  CHECK(refusal([&] { street.give_back(driver, driver.tokens); }) == "SETTLEMENT_NOT_OPEN");
  CHECK(refusal([&] { street.settle(driver); }) == "SETTLEMENT_NOT_OPEN");
  street.set_time(settlement_start(street.period));

  // Two signatures change places, which leaves their sum as it was.
  std::vector<HeldToken> tokens = driver.tokens;
  std::swap(tokens[1].signature, tokens[2].signature);
  tokens.push_back(tokens[3]);
  tokens = Street::sorted(tokens);
  CHECK(refusal([&] {
          street.link().call<v1::ReturnTokensResponse>(
              street.request_of<v1::ReturnTokensRequest>(driver, {tokens.back(), tokens.front()}));
        }) == "NOT_SORTED");
  street.give_back(driver, {tokens.begin(), tokens.begin() + 5});
  street.give_back(driver, tokens);
  street.give_back(driver, tokens);
  CHECK(street.statement(driver).bills(0).seen() + street.statement(driver).bills(0).invalid() ==
        0);
  CHECK(street.cases().empty());

  const v1::Bill bill = street.settle(driver);
  CHECK(bill.refunded() == 5);
  CHECK(bill.invalid() == 2);
  CHECK(bill.seen() == 1);
  CHECK(street.settle(driver).amount() == 3 * price);
  CHECK(street.statement(driver).account().balance() == 3 * price);
  CHECK(refusal([&] { street.give_back(driver, tokens); }) == "ALREADY_SETTLED");
  REQUIRE(street.cases().size() == 1);
  CHECK(street.cases()[0].kind() == v1::CASE_KIND_FALSE_RETURN);
  CHECK(street.cases()[0].evidence(0).broadcast() == heard.broadcasts(0));

  auto foreign = street.request_of<v1::ReturnTokensRequest>(driver, {driver.tokens[7]});
  foreign.set_unit_key(friend_of_theirs.key);
  street.link().call<v1::ReturnTokensResponse>(foreign);
  CHECK(street.settle(friend_of_theirs).refunded() == 0);
}

TEST_CASE("a refund is at most what the vehicle was issued") {
  Street street;
  const Bytes seed(32, 1);
  const v1::Unit unit = street.enrol(street.import("B1").code(), unit_key(seed));
  Driver driver{{}, unit_key(seed), Holder(seed, unit, street.period)};
  driver.holder.issue(street.link(), 0, 2);
  // An accomplice pays for tokens that are bound to this vehicle.
  const Bytes other_seed(32, 2);
  street.enrol(street.import("B2").code(), unit_key(other_seed));
  driver.holder = Holder(other_seed, unit, street.period);
  driver.tokens = driver.holder.issue(street.link(), 0, 5).tokens;

  street.set_time(settlement_start(street.period));
  street.give_back(driver, driver.tokens);
  const v1::Bill bill = street.settle(driver);
  CHECK(bill.refunded() == 2);
  CHECK(bill.invalid() == 0);
}

TEST_CASE("a prepaid account gets the rest back, at the lowered price") {
  Street street(v1::SCHEME_NO_RECORD, "rsa");
  Driver driver = street.driver("B1", 0, account("fleet", 0, true));
  CHECK(refusal([&] { driver.holder.issue(street.link(), 0, 1); }) == "CREDIT_LIMIT");
  street.link().call<v1::PostEntryResponse>(entry(v1::ENTRY_KIND_PAYMENT, "fleet", 10 * price));
  driver.tokens = driver.holder.issue(street.link(), 0, 10).tokens;
  CHECK(street.statement(driver).account().balance() == 0);

  v1::LowerTariffRequest lower;
  lower.set_period(1);
  *lower.mutable_tariff() = sample_tariff();
  lower.mutable_tariff()->mutable_classes(0)->set_price(price + 1);
  CHECK(refusal([&] { street.link().call<v1::LowerTariffResponse>(lower); }) == "NOT_LOWER");
  lower.mutable_tariff()->mutable_classes(0)->set_price(price - 1);
  street.link().call<v1::LowerTariffResponse>(lower);

  street.set_time(settlement_start(street.period));
  street.give_back(driver, from(driver, 3));
  CHECK(street.settle(driver).amount() == 3 * (price - 1));
  CHECK(street.statement(driver).account().balance() == 3 * (price - 1) - 10 * price);
}

TEST_CASE("a missed deadline costs every token until a late settlement, and closing locks all") {
  Street street;
  const Driver late = street.driver("B1", 5);
  const Driver absent = street.driver("B2", 5);
  street.set_time(settlement_deadline(street.period) - 1);
  CHECK(street.statement(late).account().balance() == 0);
  CHECK(refusal([&] { street.close(); }) == "SETTLEMENT_OPEN");

  street.set_time(settlement_deadline(street.period));
  CHECK(street.statement(late).bills(0).state() == v1::BILL_STATE_DEFAULTED);
  CHECK(street.statement(late).account().balance() == 5 * price);
  street.give_back(late, from(late, 1));
  street.settle(late);
  CHECK(street.statement(late).account().balance() == price);

  const v1::PeriodReport report = street.close();
  CHECK(report.total().tolls() == 6 * price);
  CHECK(std::tuple(report.vehicles(), report.settled(), report.issued(), report.refunded()) ==
        std::tuple(2, 1, 10, 4));
  CHECK((pairgate::test::has_postgres()
             ? street.books().integer("SELECT to_regclass('sightings_1') IS NULL") != 0
             : std::filesystem::is_empty(street.data() / "road")));
  CHECK(refusal([&] { street.give_back(absent, absent.tokens); }) == "PERIOD_CLOSED");
  CHECK(refusal([&] { street.settle(absent); }) == "PERIOD_CLOSED");
  v1::PostEntryRequest correction = entry(v1::ENTRY_KIND_CORRECTION, "B2", -price);
  const auto post = [&] { return street.link().call<v1::PostEntryResponse>(correction); };
  correction.set_period(1);
  CHECK(refusal(post) == "PERIOD_CLOSED");
  correction.set_period(0);
  CHECK_FALSE(post().repeat());
  CHECK(post().repeat());
  correction.set_amount(price);
  CHECK(refusal(post) == "REFERENCE_REUSED");
  CHECK(street.statement(absent).account().balance() == 4 * price);

  sql::Database books = street.books();
  CHECK(books.integer("SELECT sum(amount) FROM postings") == 0);
  for (const char* change : {"UPDATE postings SET amount = 0", "DELETE FROM postings",
                             "UPDATE entries SET reason = ''", "DELETE FROM entries"})
    CHECK(pairgate::test::complaint([&] { books.execute(change); }) == "append only");
}

TEST_CASE("a statement gives each bill and entry once, at any page size") {
  Street street;
  street.import("B0", account("fleet", 1000, true));
  for (const char* plate : {"B1", "B2", "B3"})
    street.driver(plate, 1, account("fleet", 1000, true));
  v1::GetAccountRequest request;
  request.set_account("fleet");
  request.set_page_size(GENERATE(1, 2, 3, 4));
  std::string seen;
  do {
    const v1::Statement page = street.link().call<v1::GetAccountResponse>(request).statement();
    CHECK(page.bills_size() + page.entries_size() <= static_cast<int>(request.page_size()));
    for (const v1::Bill& bill : page.bills()) seen += bill.plate();
    for (const v1::Entry& each : page.entries()) seen += std::to_string(each.id());
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  CHECK(seen == "B1B2B3123");
}

TEST_CASE("a lost unit's tokens are blocked, and it can neither settle nor read the account") {
  Street street;
  const Driver owner = street.driver("B1", 4, account("fleet", 1000));
  street.driver("B2", 1, account("fleet", 1000));
  street.upload({Street::passage(owner, 0, dawn)});
  const v1::Record before_the_loss = Street::passage(owner, 1, dawn + minute);
  street.set_time(dawn + hour);
  const v1::Vehicle replacement = street.end(owner, true).replacement();
  CHECK(street.end(owner, true).replacement().code() == replacement.code());
  const auto surrender = street.request_of<v1::SurrenderTokensRequest>(owner, owner.tokens);
  CHECK(street.link().call<v1::SurrenderTokensResponse>(surrender).surrendered() == 4);

  CHECK(street.verdict_on(before_the_loss) == v1::SIGHTING_VERDICT_ACCEPTED);
  const v1::Record stolen = Street::passage(owner, 2, street.now());
  CHECK(street.upload({stolen}).results(0).wants_plate());
  CHECK(street.verdict_on(Street::identified(stolen, "X 9")) == v1::SIGHTING_VERDICT_BLOCKED);
  const v1::Case opened = street.cases().at(0);
  CHECK(std::tuple(opened.plate(), opened.account(), opened.proven()) ==
        std::tuple("X9", "", false));

  CHECK(refusal([&] { owner.holder.issue(street.link(), 4, 1); }) == "UNIT_ENDED");
  CHECK(street.statement(owner).bills_size() == 1);
  CHECK(street.statement(owner).account().unsettled() == 0);
  CHECK(street.statement(street.driver_of(replacement, 1)).bills_size() == 3);
  street.set_time(settlement_start(street.period));
  CHECK(refusal([&] { street.give_back(owner, owner.tokens); }) == "UNIT_LOST");
  CHECK(refusal([&] { street.settle(owner); }) == "UNIT_LOST");
  v1::GetLossRequest request;
  request.set_vehicle(owner.vehicle.id());
  CHECK(street.link().call<v1::GetLossResponse>(request).losses(0).unseen() == 2);
}

// A server always believes a simulated clock, so this calls the handler itself.
TEST_CASE("a unit that is lost already surrenders nothing while the clock has jumped") {
  Street street;
  if (!std::filesystem::exists(backend::FolderStore::books_file(street.data()))) return;
  const Driver owner = street.driver("B1", 1);
  street.end(owner, true);
  backend::FolderStore store(street.data());
  backend::Context::Hooks hooks;
  hooks.believes = [](Seconds /*time*/) { return false; };
  backend::Context context(store, Client(street.client()), [] { return dawn; }, hooks);
  const auto request = street.request_of<v1::SurrenderTokensRequest>(owner, {});
  CHECK(pairgate::test::refusal_of<Refusal>(
            [&] { backend::surrender_tokens(context, request).finish(); }) == "CLOCK_JUMPED");
}

}  // namespace
}  // namespace pairgate::toll::test
