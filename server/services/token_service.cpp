#include <charconv>

#include "base/hex.hpp"
#include "pairgate/v1/tokens.pb.h"
#include "service/simple_job.hpp"
#include "services/administration.hpp"
#include "services/batch_size.hpp"
#include "services/fields.hpp"
#include "services/ledger_job.hpp"

namespace pairgate::services {
namespace {

using service::Request;
using telemetry::AuditEvent;

constexpr std::size_t list_page_entries = 128;
// As in a grant.
constexpr const char* every_key = "*";

Refusal bad_page_token() {
  return Refusal::invalid_field("page_token is not from the page before");
}

// A page token is "VERSION:CALLER", of the last meter that was given.
v1::ListTokenUsageResponse usage_page(keys::Ledger& ledger, const token_list::KeyList& list,
                                      const v1::ListTokenUsageRequest& fields) {
  const std::string& token = fields.page_token();
  std::uint32_t first = 0;
  const char* const colon = std::from_chars(token.data(), token.data() + token.size(), first).ptr;
  if (!token.empty() && *colon != ':') throw bad_page_token();

  v1::ListTokenUsageResponse page;
  std::size_t room = page_size_of(fields.page_size());
  for (const token_list::EntryPtr& entry : list.versions(fields.key_name())) {
    const std::uint32_t version = entry->key.key_version;
    if (version < first) continue;
    const auto after = version == first ? std::optional<std::string>(colon + 1) : std::nullopt;
    for (const auto& [caller, issued] : ledger.meters(entry->position, after, room)) {
      v1::TokenUsage& out = *page.add_usage();
      out.set_key_version(version);
      out.set_caller(caller);
      out.set_issued(issued);
      if (--room > 0) continue;
      page.set_next_page_token(std::to_string(version) + ':' + caller);
      return page;
    }
  }
  return page;
}

// Before a resumed key renews in the usual way, which would fork a list that holders may have.
void renew_what_was_missed(const Resources& resources) {
  const std::size_t added = resources.keys.renew_missed(
      resources.ledger.standings(), resources.passed_if_in_doubt().value_or(resources.now()));
  const auto list = keys::sound(resources.keys.token_keys());
  for (const token_list::EntryPtr& entry : std::span(list->entries()).last(added)) {
    resources.audit.record_later({.method = "RenewTokenKey",
                                  .outcome = "ok",
                                  .key = entry->key.key_name,
                                  .key_version = entry->key.key_version});
  }
}

}  // namespace

std::string list_token_keys(const Request& request, const Resources& resources) {
  const std::size_t start = admin_request<v1::ListTokenKeysRequest>(request)->start();
  if (!resources.keys.is_loaded()) {
    throw Refusal(Refusal::Code::unavailable, "STARTING", "the server is still loading its keys",
                  {}, std::chrono::milliseconds(250));
  }
  const auto list = keys::sound(resources.keys.token_keys());
  v1::ListTokenKeysResponse response;
  response.set_size(static_cast<std::uint32_t>(list->size()));
  v1::TokenKeyList& page = *response.mutable_page();
  page.set_list_key(text_of(list->list_key()));
  page.set_start(static_cast<std::uint32_t>(std::min(start, list->size())));
  const std::size_t end = std::min(start + list_page_entries, list->size());
  for (std::size_t i = start; i < end; ++i) page.add_entries(text_of(list->entries()[i]->encoding));
  if (end == list->size()) page.set_signature(text_of(list->signature()));
  return response.SerializeAsString();
}

JobPtr list_issuances(const Request& request, const Resources& resources) {
  const auto fields = admin_request<v1::ListIssuancesRequest>(request);
  const auto after = from_hex<Bytes>(fields->page_token());
  if (after.empty() && !fields->page_token().empty()) throw bad_page_token();
  const std::size_t size = page_size_of(fields->page_size());
  return service::simple_job(request, [&resources, caller = request.caller, after, size] {
    v1::ListIssuancesResponse page;
    // So that the ledger's positions are those of the list in memory.
    resources.up_to_date([&] {
      const auto list = keys::sound(resources.keys.token_keys());
      const std::vector<keys::Issuance> found =
          resources.ledger.issuances(caller->name, after, size);
      for (const keys::Issuance& each : found) {
        const TokenKey& key = list->entries().at(each.key)->key;
        v1::Issuance& out = *page.add_issuances();
        out.set_key_name(key.key_name);
        out.set_key_version(key.key_version);
        out.set_request_id(text_of(each.request_id));
        out.set_count(each.count);
      }
      if (found.size() == size) page.set_next_page_token(to_hex(found.back().request_id));
    });
    return page.SerializeAsString();
  });
}

JobPtr list_token_usage(const Request& request, const Resources& resources) {
  const auto fields = admin_request<v1::ListTokenUsageRequest>(request);
  const auto list = list_with(request, resources, fields->key_name());
  return service::simple_job(request, [&resources, fields, list] {
    return usage_page(resources.ledger, *list, *fields).SerializeAsString();
  });
}

JobPtr restore_token_keys(const Request& request, const Resources& resources) {
  // Decoded on a worker, since it may be long.
  const auto restore = [&resources, bytes = std::string(request.bytes)](AuditEvent& event) {
    v1::RestoreTokenKeysRequest fields;
    service::decode(bytes, fields);
    if (!fields.has_list()) throw Refusal::invalid_field("list is required");
    const v1::TokenKeyList& copy = fields.list();
    if (bytes_of(copy.list_key()) != keys::sound(resources.keys.token_keys())->list_key())
      throw Refusal(Refusal::Code::failed_precondition, "LIST_MISMATCH",
                    "the list is another server's");
    keys::ListRecords records{copy.start(), {}, bytes_of(copy.signature())};
    for (const std::string& entry : copy.entries()) records.entries.push_back(bytes_of(entry));
    event.items = resources.keys.take_back(records);
    v1::RestoreTokenKeysResponse response;
    response.set_added(static_cast<std::uint32_t>(event.items));
    return response.SerializeAsString();
  };
  return change_job(request, resources, request.audit_event(), restore);
}

JobPtr resume_redemption(const Request& request, const Resources& resources) {
  AuditEvent event = request.audit_event();
  event.key = admin_request<v1::ResumeRedemptionRequest>(request)->key_name();
  if (event.key == every_key) {
    callers::require(*request.caller, request.method.operation, every_key);
  } else {
    list_with(request, resources, event.key);
  }
  return change_job(request, resources, event, [&resources](AuditEvent& outcome) {
    renew_what_was_missed(resources);
    const auto list = keys::sound(resources.keys.token_keys());
    outcome.items = resources.ledger.resume(outcome.key == every_key ? std::span(list->entries())
                                                                     : list->versions(outcome.key));
    v1::ResumeRedemptionResponse response;
    response.set_resumed(static_cast<std::uint32_t>(outcome.items));
    return response.SerializeAsString();
  });
}

}  // namespace pairgate::services
