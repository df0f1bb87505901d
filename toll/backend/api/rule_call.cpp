#include "toll_api/rule_call.hpp"

#include <algorithm>

#include "callers/grants.hpp"
#include "protocol/tariff.hpp"
#include "service/messages.hpp"
#include "sql/driver.hpp"
#include "toll_rules/fields.hpp"
#include "toll_store/caller_table.hpp"

namespace pairgate::toll::backend {
namespace {

constexpr std::chrono::milliseconds outage_hint{250};

// Only an operator is told the cause, which may name files.
Refusal outage(const char* reason, const std::string& what, const std::exception& cause,
               bool tells_cause) {
  return {Code::unavailable,
          reason,
          what + (tells_cause ? std::string(": ") + cause.what() : "; try again later"),
          {{"cause", cause.what()}},
          tells_cause ? std::chrono::milliseconds() : outage_hint};
}

// An operator waits out only what passes by itself.
Refusal storage_outage(const sql::Error& error, bool is_operator) {
  using enum sql::Error::Kind;
  if (error.kind() == bad_text) return Refusal::invalid_field(error.what());
  Refusal refusal = outage("STORAGE_FAILED",
                           error.kind() == in_doubt
                               ? "the database's answer was lost, so the change may have been made"
                               : "the toll's database failed",
                           error, is_operator);
  if (error.kind() != in_doubt && error.kind() != unreachable) return refusal;
  return {refusal.code(), refusal.reason(), refusal.what(), refusal.metadata(), outage_hint};
}

}  // namespace

// Decoding would take a hundred times the memory.
void check_counts(std::string_view bytes, const google::protobuf::Descriptor& type) {
  constexpr std::size_t room_for_other_fields = 4096;
  require(type.FindFieldByName("tariff") == nullptr ||
              bytes.size() <= max_tariff_bytes + room_for_other_fields,
          "a tariff has at most 1 MiB, encoded");
  for (int i = 0; i < type.field_count(); ++i) {
    if (!type.field(i)->is_repeated() ||
        !service::field_count_exceeds(bytes, type.field(i)->number(), max_request_items))
      continue;
    throw Refusal(Code::invalid_argument, "TOO_MANY_ITEMS",
                  "a request has at most 4,096 " + std::string(type.field(i)->name()));
  }
}

void authorize(const Call& call, const google::protobuf::Message& /*request*/) {
  if (call.operation != service::anyone)
    callers::require(*call.claim.known_caller(), call.operation);
}

void authorize(const Call& call, const v1::UploadRequest& request) {
  const auto reader = call.claim.known_caller();
  if (callers::allows(*reader, call.operation, request.reader())) return;
  throw Refusal(Code::permission_denied, "NOT_GRANTED",
                "this credential uploads only as the reader \"" + reader->name + '"');
}

void authorize(const Call& call, const v1::ReadmitRequest& request) {
  const auto& proof = call.claim.proof;
  if (proof && std::ranges::equal(proof->digest, view_of(request.admission().api_key_digest())))
    return;
  throw Refusal(Code::permission_denied, "NOT_ADMITTED", "the receipt is for another API key");
}

void run_rule(Context& context, const Call& call, const std::function<void()>& rule) {
  const bool is_operator = call.operation == operate;
  try {
    try {
      rule();
    } catch (const sql::Error& error) {
      context.scrubber.consider(error);
      // Trying again would not help a driver.
      if (error.kind() == sql::Error::Kind::corrupt && call.operation == service::anyone)
        context.scrubber.require_sound();
      throw;
    }
  } catch (const sql::Error& error) {
    throw storage_outage(error, is_operator);
  } catch (const ServiceError& error) {
    throw outage("SIGNER_UNAVAILABLE", "pairgated failed", error, is_operator);
  }
}

}  // namespace pairgate::toll::backend
