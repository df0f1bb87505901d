// Client's calls on tokens, and the server's side of a wallet.
#include "base/hex.hpp"
#include "holder/issuer.hpp"
#include "pairgate/v1/tokens.pb.h"
#include "pairgate/wallet.hpp"
#include "sdk/client_state.hpp"
#include "sdk/fields.hpp"

namespace pairgate {
namespace {

using sdk::Connection;
using token_list::KeyList;

// Text past this is no token, and is sent as an empty one, so that it cannot spoil its request.
constexpr std::size_t max_token_text = 8192;

// With no credential, so that the server cannot choose a list for the caller.
KeyList fetch_list(const Connection& connection, KeyList list) {
  const wire::Connection stranger = connection.anonymous();
  while (true) {
    v1::ListTokenKeysRequest request;
    request.set_start(static_cast<std::uint32_t>(list.size()));
    v1::ListTokenKeysResponse response;
    stranger.check(stranger.send_first(request, response));
    if (list.extend(response)) return list;
    if (response.page().entries().empty())
      throw connection.bad_response("gave a list that never ends");
  }
}

class ServerIssuer final : public holder::Issuer {
 public:
  explicit ServerIssuer(Connection connection) : connection_(std::move(connection)) {}

  KeyList newer_list(KeyList known) const override {
    return fetch_list(connection_, std::move(known));
  }

  holder::IssueReply issue(const TokenKey& key, ByteView request_id, std::span<const Bytes> blinded,
                           int& attempts) const override {
    auto request = sdk::for_version<v1::IssueTokensRequest>(key.key_name, key.key_version);
    request.set_request_id(text_of(request_id));
    for (const Bytes& message : blinded) request.add_blinded_messages(text_of(message));
    v1::IssueTokensResponse response;
    connection_.check(
        connection_.try_call(request, response, Connection::Outage::retry, &attempts));

    holder::IssueReply reply{{}, response.repeat()};
    for (const std::string& each : response.blind_signatures())
      reply.blind_signatures.push_back(bytes_of(each));
    return reply;
  }

  std::vector<holder::Issuance> issuances() const override {
    std::vector<holder::Issuance> all;
    const auto take = [&](const v1::ListIssuancesResponse& page) {
      for (const v1::Issuance& each : page.issuances())
        all.push_back(
            {each.key_name(), each.key_version(), bytes_of(each.request_id()), each.count()});
    };
    connection_.for_each_page<v1::ListIssuancesResponse>(v1::ListIssuancesRequest(), take);
    return all;
  }

  void check_deadline() const override { connection_.check_deadline(); }
  ServiceError bad_response(const std::string& what) const override {
    return connection_.bad_response(what);
  }

 private:
  Connection connection_;
};

void encode(std::string_view token, const SpendContext& context, v1::Spend& out) {
  if (token.size() <= max_token_text) out.set_token(text_of(from_hex<Bytes>(token)));
  out.set_context(text_of(context.bytes));
}

Redemption decode(const Connection& connection, const v1::Redemption& result) {
  if (result.outcome() == v1::REDEEM_OUTCOME_UNSPECIFIED)
    throw connection.bad_response("gave no outcome");
  return {static_cast<RedeemOutcome>(result.outcome()), result.repeat(), result.key_version(),
          wire::shown(result.detail())};
}

}  // namespace

std::unique_ptr<holder::Issuer> Wallet::issuer_of(const Client& client) {
  return std::make_unique<ServerIssuer>(*client.state_);
}

Redemption Client::redeem(std::string_view name, std::string_view token,
                          const SpendContext& context) const {
  auto request = sdk::about_key<v1::RedeemRequest>(name);
  encode(token, context, *request.mutable_spend());
  return decode(*state_,
                state_->call<v1::RedeemResponse>(request, Connection::Outage::retry).redemption());
}

std::vector<Redemption> Client::redeem_batch(std::string_view name,
                                             std::span<const Spend> spends) const {
  if (spends.empty()) throw std::invalid_argument("there are no tokens to redeem");
  const ServerInfo::Limits limits = state_->info().limits;
  std::vector<Redemption> results;
  results.reserve(spends.size());
  while (!spends.empty()) {
    auto request = sdk::about_key<v1::BatchRedeemRequest>(name);
    // It stops while any spend would still fit.
    for (std::size_t bytes = request.ByteSizeLong();
         const Spend& spend : spends.first(std::min(spends.size(), limits.max_batch_items))) {
      v1::Spend& encoded = *request.add_spends();
      encode(spend.token, spend.context, encoded);
      bytes += sdk::field_bytes(encoded.ByteSizeLong());
      if (bytes + max_token_text > limits.max_request_bytes) break;
    }
    const auto response = state_->call<v1::BatchRedeemResponse>(request, Connection::Outage::retry);
    state_->check_count(response.redemptions_size(), "outcome", request.spends_size());
    for (const v1::Redemption& result : response.redemptions())
      results.push_back(decode(*state_, result));
    spends = spends.subspan(request.spends_size());
  }
  return results;
}

std::vector<Bytes> Client::sign_blinded(std::string_view name, std::uint32_t version,
                                        ByteView request_id, std::span<const Bytes> blinded) const {
  int attempts = 0;
  holder::IssueReply reply =
      ServerIssuer(*state_).issue({std::string(name), version}, request_id, blinded, attempts);
  state_->check_count(reply.blind_signatures.size(), "signature", blinded.size());
  return std::move(reply.blind_signatures);
}

IssuancePage Client::issuances(std::string_view page_token) const {
  v1::ListIssuancesRequest request;
  request.set_page_size(1000);
  request.set_page_token(std::string(page_token));
  const auto response = state_->call<v1::ListIssuancesResponse>(request);
  IssuancePage page{{}, response.next_page_token()};
  for (const v1::Issuance& each : response.issuances())
    page.requests.push_back(
        {each.key_name(), each.key_version(), bytes_of(each.request_id()), each.count()});
  return page;
}

TokenKeyList Client::token_keys() const { return fetch_list(*state_, KeyList({})).published(); }

std::vector<TokenUsage> Client::token_usage(std::string_view name) const {
  std::vector<TokenUsage> usage;
  const auto take = [&](const v1::ListTokenUsageResponse& page) {
    for (const v1::TokenUsage& each : page.usage())
      usage.push_back({each.key_version(), wire::shown(each.caller()), each.issued()});
  };
  state_->for_each_page<v1::ListTokenUsageResponse>(sdk::about_key<v1::ListTokenUsageRequest>(name),
                                                    take);
  return usage;
}

std::size_t Client::restore_token_keys(ByteView list) const {
  const KeyList copy = KeyList::decode(list);
  // From the last entry that both should have, so that a long list fits a request.
  const std::size_t shared = std::min(copy.size(), fetch_list(*state_, KeyList({})).size());
  const std::size_t start = shared == 0 ? 0 : shared - 1;
  v1::RestoreTokenKeysRequest request;
  v1::TokenKeyList& part = *request.mutable_list();
  part.set_list_key(text_of(copy.list_key()));
  part.set_start(static_cast<std::uint32_t>(start));
  for (const token_list::EntryPtr& entry : std::span(copy.entries()).subspan(start))
    part.add_entries(text_of(entry->encoding));
  part.set_signature(text_of(copy.signature()));
  return state_->call<v1::RestoreTokenKeysResponse>(request).added();
}

std::size_t Client::resume_redemption(std::string_view name) const {
  return state_
      ->call<v1::ResumeRedemptionResponse>(sdk::about_key<v1::ResumeRedemptionRequest>(name))
      .resumed();
}

}  // namespace pairgate
