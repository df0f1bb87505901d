#include "toll_rules/receipts.hpp"

#include <algorithm>

#include "protocol/hashes.hpp"
#include "toll_store/receipts.hpp"
#include "toll_store/recovery.hpp"

namespace pairgate::toll::backend {
namespace {

v1::ReceiptBody body_about(Snapshot db, const StoredVehicle& vehicle, std::uint32_t period) {
  v1::ReceiptBody body;
  body.set_vehicle_id(vehicle.unit.vehicle_id());
  body.set_period(period);
  body.set_epoch(epoch_of(db));
  return body;
}

Digest receipt_digest(const Digest& unit, std::string_view body) {
  return tagged_hash("receipt", {unit, view_of(body)});
}

}  // namespace

// No more than the driver is shown of the case, and the operator knew.
std::string false_returns_of(Snapshot db, const StoredVehicle& vehicle, std::uint32_t period) {
  const auto found = false_return_case(db, vehicle, period);
  if (!found || found->is_purged || found->shown.state() == v1::CASE_STATE_VOIDED ||
      found->shown.state() == v1::CASE_STATE_DISMISSED)
    return {};
  v1::Case kept;
  kept.set_count(found->shown.count());
  *kept.mutable_evidence() = with_evidence(db, *found).evidence();
  return kept.SerializeAsString();
}

v1::ReceiptBody enrolment_body(Snapshot db, const StoredVehicle& vehicle) {
  v1::ReceiptBody body = body_about(db, vehicle, 0);
  v1::Enrolled& enrolled = *body.mutable_enrolled();
  enrolled.set_spot_secret(vehicle.unit.spot_secret());
  enrolled.set_plate(vehicle.unit.plate());
  enrolled.set_vehicle_class(vehicle.unit.vehicle_class());
  v1::Account& account = *enrolled.mutable_account();
  // A unit that has ended may be in other hands.
  if (!vehicle.unit.ended()) account = find_terms(db, vehicle.unit.account()).value_or(account);
  account.set_name(vehicle.unit.account());
  account.clear_balance();
  enrolled.set_start_time(vehicle.start_time);
  enrolled.set_end_time(vehicle.end_time);
  enrolled.set_lost_time(vehicle.lost_time);
  const Attachment attachment = attachment_of(db, vehicle);
  enrolled.set_enrol_time(attachment.time);
  enrolled.set_code_digest(text_of(attachment.code));
  if (const auto before =
          vehicle.replaces != 0 ? find_vehicle(db, vehicle.replaces) : std::nullopt) {
    enrolled.set_replaces(before->unit.vehicle_id());
    enrolled.set_replaced_lost_time(before->lost_time);
  }
  return body;
}

v1::ReceiptBody issuance_body(Snapshot db, const StoredVehicle& vehicle, std::uint32_t period,
                              const Issuance& issuance) {
  v1::ReceiptBody body = body_about(db, vehicle, period);
  v1::Charged& charged = *body.mutable_charged();
  charged.set_first_index(issuance.first);
  charged.set_count(static_cast<std::uint32_t>(issuance.count));
  charged.set_digest(text_of(issuance.digest));
  charged.set_request_id(text_of(issuance.request_id));
  return body;
}

v1::ReceiptBody settlement_body(Snapshot db, const StoredVehicle& vehicle, const v1::Bill& bill) {
  v1::ReceiptBody body = body_about(db, vehicle, bill.period());
  v1::Settled& settled = *body.mutable_settled();
  settled.set_issued(static_cast<std::uint32_t>(bill.issued()));
  settled.set_refunded(static_cast<std::uint32_t>(bill.refunded()));
  settled.set_invalid(static_cast<std::uint32_t>(bill.invalid()));
  settled.set_seen(static_cast<std::uint32_t>(bill.seen()));
  if (bill.seen() > 0) settled.set_false_returns(false_returns_of(db, vehicle, bill.period()));
  return body;
}

v1::Receipt signed_receipt(const ReceiptKey& key, const Digest& unit, const v1::ReceiptBody& body) {
  v1::Receipt receipt;
  receipt.set_body(body.SerializeAsString());
  receipt.set_signature(key.sign(receipt_digest(unit, receipt.body())));
  return receipt;
}

bool is_genuine(const ReceiptKey& key, const Digest& unit, const v1::Receipt& receipt) {
  return key.has_signed(receipt_digest(unit, receipt.body()), receipt.signature());
}

Issuance issuance_in(const v1::Charged& charged) {
  Issuance issuance{
      stored(charged.first_index()), charged.count(), {}, bytes_of(charged.request_id())};
  if (charged.digest().size() == sizeof(Digest))
    std::ranges::copy(view_of(charged.digest()), issuance.digest.begin());
  return issuance;
}

SettledCounts counts_in(const v1::Settled& settled) {
  return {settled.issued(), settled.refunded(), settled.invalid(), settled.seen()};
}

Requester requester_of(Snapshot db, const StoredVehicle& vehicle) {
  const Attachment attachment = attachment_of(db, vehicle);
  return {bytes_of(vehicle.unit.vehicle_id()), attachment.time, attachment.unit.value_or(Digest{})};
}

void record_settlement(const Client& signer, const Schedule& schedule, const v1::ReceiptBody& body,
                       const std::string& key_name, const Requester& requester) {
  const Bytes id = settlement_id(requester, body.period(), counts_in(body.settled()));
  const std::array any_point{schedule.signature()};
  const auto fails_with = [](const auto& call) -> std::string {
    try {
      call();
      return {};
    } catch (const ServiceError& error) {
      return error.reason();
    }
  };
  const auto record = [&] { signer.sign_blinded(key_name, 1, id, any_point); };
  // Any other failure leaves the receipt to do the work: the bill is settled already.
  if (fails_with(record) != "KEY_NOT_FOUND") return;
  fails_with([&] {
    // After a setback there, a new key would fork its list from that of a newer backup.
    if (!signer.server_info().problems.empty()) return;
    signer.create_key(
        key_name, KeyPurpose::token, Suite::g1_basic, {},
        {.window = std::chrono::days(400), .grace = std::chrono::hours(1), .renew = false});
  });
  fails_with(record);
}

}  // namespace pairgate::toll::backend
