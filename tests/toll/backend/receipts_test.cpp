// What the command cannot show of a setback: one in the middle of a call, and hostile requests.
#include "protocol/hashes.hpp"
#include "street.hpp"
#include "toll_rules/signer_names.hpp"

namespace pairgate::toll::test {
namespace {

void have_a_setback(const Street& street) {
  street.link().call<v1::BeginRecoveryResponse>(v1::BeginRecoveryRequest());
}

v1::PresentReceiptsRequest presentation_by(const Driver& driver) {
  v1::PresentReceiptsRequest request;
  request.set_unit_key(driver.key);
  return request;
}

v1::PresentReceiptsResponse present(const Street& street,
                                    const v1::PresentReceiptsRequest& request) {
  return street.link().call<v1::PresentReceiptsResponse>(request);
}

// As if the toll had had it signed, and had then not charged it.
void sign_behind_the_books(Street& street, const Driver& driver, std::int64_t first,
                           std::size_t count) {
  const Client signer({.server = street.signer().address(), .insecure = true});
  v1::ReceiptBody enrolment;
  REQUIRE(enrolment.ParseFromString(present(street, presentation_by(driver)).receipts(0).body()));
  const backend::Requester requester{bytes_of(enrolment.vehicle_id()),
                                     enrolment.enrolled().enrol_time(),
                                     tagged_hash("unit", {view_of(driver.key)})};
  const TokenKey key = signer.token_keys().keys.front();
  signer.sign_blinded(key.key_name, 1,
                      issuance_id(requester, first, {static_cast<std::uint8_t>(count)}),
                      std::vector(count, key.unblinding_key));
}

TEST_CASE("a return does not go on across a setback") {
  Street street;
  const Driver driver = street.driver("B1", 4);
  street.set_time(settlement_start(street.period) + day);
  auto chunk = street.request_of<v1::ReturnTokensRequest>(driver, Street::sorted(driver.tokens));
  v1::SettleRequest commit;
  commit.set_unit_key(driver.key);
  commit.set_period(1);
  const auto take_epoch = [&] {
    chunk.set_epoch(present(street, presentation_by(driver)).epoch());
    commit.set_epoch(chunk.epoch());
  };
  take_epoch();
  street.link().call<v1::ReturnTokensResponse>(chunk);
  have_a_setback(street);
  CHECK(refusal([&] { street.link().call<v1::ReturnTokensResponse>(chunk); }) == "SETBACK");
  CHECK(refusal([&] { street.link().call<v1::SettleResponse>(commit); }) == "SETBACK");
  take_epoch();
  CHECK(street.link().call<v1::SettleResponse>(commit).bill().refunded() == 4);
}

TEST_CASE("recorded requests that share an index all count, unless one is known to be charged") {
  Street street;
  const Driver driver = street.driver("B1", 4);
  sign_behind_the_books(street, driver, 0, 9);
  for (const std::size_t count : {2, 7, 3}) sign_behind_the_books(street, driver, 100, count);
  for (int round = 0; round < 2; ++round) {
    have_a_setback(street);
    present(street, presentation_by(driver));
    CHECK(street.statement(driver).bills(0).issued() == 4 + 2 + 7 + 3);
  }
  // Nobody gets other tokens for them.
  CHECK(refusal([&] { driver.holder.issue(street.link(), 100, 7); }) == "INDEX_REUSED");
}

TEST_CASE("each of very many recorded requests for one index counts once") {
  Street street;
  const Driver driver = street.driver("B1", 0);
  for (std::size_t count = 1; count <= 70; ++count) sign_behind_the_books(street, driver, 5, count);
  for (int round = 0; round < 2; ++round) {
    have_a_setback(street);
    present(street, presentation_by(driver));
    CHECK(street.statement(driver).bills(0).issued() == 70 * 71 / 2);
  }
}

TEST_CASE("a unit's word adds to its bill only after a setback, and within its credit") {
  Street street;
  v1::VehicleRow row;
  row.set_credit_limit(40);
  const Driver driver = street.driver("B1", 4, row);
  const auto issued_after = [&](std::uint64_t first, std::uint32_t count) {
    auto request = presentation_by(driver);
    v1::Holding& holding = *request.add_holdings();
    holding.set_period(1);
    holding.set_first_index(first);
    holding.set_count(count);
    present(street, request);
    return street.statement(driver).bills(0).issued();
  };
  CHECK(issued_after(10, 6) == 4);
  have_a_setback(street);
  CHECK(issued_after(10, 7) == 4);
  CHECK(issued_after(2, 6) == 4);
  CHECK(issued_after(10, 6) == 10);
  CHECK(issued_after(10, 6) == 10);
  CHECK(refusal([&] { driver.holder.issue(street.link(), 10, 6); }) == "INDEX_REUSED");
}

TEST_CASE("a receipt that this toll did not sign settles nothing") {
  Street street;
  const Driver driver = street.driver("B1", 4);
  auto request = presentation_by(driver);
  const v1::Receipt genuine = present(street, request).receipts(0);
  v1::ReceiptBody body;
  REQUIRE(body.ParseFromString(genuine.body()));
  body.set_period(1);
  body.mutable_settled()->set_issued(4);
  body.mutable_settled()->set_refunded(4);
  *request.add_receipts() = genuine;
  request.mutable_receipts(0)->set_body(body.SerializeAsString());
  CHECK(present(street, request).epoch() == 0);
  CHECK(street.statement(driver).bills(0).state() == v1::BILL_STATE_OPEN);

  request.mutable_receipts(0)->set_body("\xff");
  CHECK(refusal([&] { present(street, request); }) == "INVALID_FIELD");
  request.clear_receipts();
  for (int i = 0; i <= max_presented_items; ++i) *request.add_receipts() = genuine;
  CHECK(refusal([&] { present(street, request); }) == "INVALID_FIELD");
}

TEST_CASE("only signed entries are taken back") {
  const Street street;
  const Schedule own = street.link().schedule();
  const auto outcome = [&](const v1::RestoreScheduleRequest& request) {
    return refusal([&] { street.link().call<v1::RestoreScheduleResponse>(request); });
  };
  v1::RestoreScheduleRequest request = own.lacking_from({});
  CHECK(street.link().call<v1::RestoreScheduleResponse>(request).added() == 0);
  v1::Period cheaper = street.period;
  cheaper.mutable_tariff()->mutable_classes(0)->set_price(1);
  request.add_entries(cheaper.SerializeAsString());
  CHECK(outcome(request) == "SCHEDULE_MISMATCH");
  request.set_start(2);
  CHECK(outcome(request) == "INVALID_FIELD");
  CHECK(outcome(Street().link().schedule().lacking_from({})) == "SCHEDULE_MISMATCH");
  CHECK(street.link().schedule().head() == own.head());
}

}  // namespace
}  // namespace pairgate::toll::test
