// Client's calls on stored keys.
#include <fmt/format.h>

#include "connection/credentials.hpp"
#include "pairgate/v1/keys.pb.h"
#include "pairgate/v1/signing.pb.h"
#include "sdk/client_state.hpp"
#include "sdk/fields.hpp"
#include "token_list/key_list.hpp"

namespace pairgate {
namespace {

using sdk::Connection;

StoredKey decode(const Connection& connection, const v1::Key& key) {
  if (key.versions().empty()) throw connection.bad_response("gave a key with no version");
  StoredKey decoded{wire::shown(key.name()),
                    static_cast<KeyPurpose>(key.purpose()),
                    wire::shown(key.suite()),
                    key.dst(),
                    {},
                    wire::shown(key.warning())};
  for (const v1::KeyVersion& version : key.versions()) {
    decoded.versions.push_back({version.version(), static_cast<KeyState>(version.state()),
                                bytes_of(version.public_key()),
                                sdk::decode_time(version.create_time())});
    if (version.has_token_key())
      decoded.versions.back().token_key = token_list::read(version.token_key());
  }
  return decoded;
}

template <class Response, class Request>
StoredKey change_state(const Connection& connection, std::string_view name, std::uint32_t version) {
  auto request = sdk::about<Request>(name);
  request.set_version(version);
  return decode(connection, connection.call<Response>(request).key());
}

// The server refuses both ends of the range.
std::uint32_t encode_seconds(std::chrono::seconds length) {
  return static_cast<std::uint32_t>(std::clamp<std::int64_t>(length.count(), 0, UINT32_MAX));
}

template <class Request>
Request for_new_version(std::string_view name, const TokenTerms& terms) {
  auto request = sdk::about<Request>(name);
  v1::TokenTerms& out = *request.mutable_token_terms();
  if (terms.start_time)
    out.mutable_start_time()->set_seconds(terms.start_time->time_since_epoch().count());
  if (terms.window) out.set_window_seconds(encode_seconds(*terms.window));
  if (terms.grace) out.set_grace_seconds(encode_seconds(*terms.grace));
  if (terms.cap) out.set_cap(*terms.cap);
  if (terms.quota) out.set_quota(*terms.quota);
  if (terms.renew) out.set_renew(*terms.renew);
  return request;
}

template <class Request>
Request for_new_key(std::string_view name, KeyPurpose purpose, std::optional<Suite> suite,
                    std::string_view dst, const TokenTerms& terms) {
  auto request = for_new_version<Request>(name, terms);
  request.set_purpose(static_cast<v1::KeyPurpose>(purpose));
  if (suite) request.set_suite(std::string(suite_id(*suite)));
  request.set_dst(std::string(dst));
  return request;
}

template <class Response>
std::uint32_t checked_version(const Connection& connection, const Response& response,
                              std::uint32_t asked) {
  if (response.key_version() == 0 || (asked != 0 && response.key_version() != asked))
    throw connection.bad_response("signed with a version that was not asked for");
  return response.key_version();
}

Bytes checked_point(const Connection& connection, const std::string& point) {
  if (point.empty()) throw connection.bad_response("gave an empty signature or key");
  return bytes_of(point);
}

// What a request has left for its messages, whichever version it names.
std::size_t room_for_messages(const Connection& connection, std::string_view name,
                              std::span<const Bytes> messages) {
  const std::size_t limit = connection.info().limits.max_request_bytes;
  const std::size_t room =
      limit - sdk::for_version<v1::BatchSignRequest>(name, UINT32_MAX).ByteSizeLong();
  for (std::size_t index = 0; index < messages.size(); ++index) {
    if (sdk::field_bytes(messages[index].size()) <= room) continue;
    throw InputError(
        Reason::too_large,
        fmt::format(
            "the message at index {} does not fit the server's limit of {} bytes for a request",
            index, limit));
  }
  return room;
}

}  // namespace

Signed Client::sign(std::string_view name, ByteView message, std::uint32_t version) const {
  auto request = sdk::for_version<v1::SignRequest>(name, version);
  request.set_message(text_of(message));
  const auto response = state_->call<v1::SignResponse>(request);
  return {checked_point(*state_, response.signature()),
          checked_version(*state_, response, version)};
}

SignedBatch Client::sign_batch(std::string_view name, std::span<const Bytes> messages,
                               std::uint32_t version) const {
  if (messages.empty()) throw std::invalid_argument("there are no messages to sign");
  const std::size_t room = room_for_messages(*state_, name, messages);
  // The suites with long signatures take no more.
  const std::size_t max_items = std::min<std::size_t>(state_->info().limits.max_batch_items, 8192);

  SignedBatch result{{}, version};
  result.signatures.reserve(messages.size());
  while (!messages.empty()) {
    auto request = sdk::for_version<v1::BatchSignRequest>(name, result.key_version);
    for (const Bytes& message : sdk::fitting(messages, max_items, room))
      request.add_messages(text_of(message));

    const auto response = state_->call<v1::BatchSignResponse>(request);
    state_->check_count(response.signatures_size(), "signature", request.messages_size());
    result.key_version = checked_version(*state_, response, result.key_version);
    for (const std::string& signature : response.signatures())
      result.signatures.push_back(checked_point(*state_, signature));
    messages = messages.subspan(request.messages_size());
  }
  return result;
}

PossessionProof Client::prove_possession(std::string_view name, std::uint32_t version) const {
  const auto response = state_->call<v1::ProvePossessionResponse>(
      sdk::for_version<v1::ProvePossessionRequest>(name, version));
  return {checked_point(*state_, response.proof()), checked_point(*state_, response.public_key()),
          checked_version(*state_, response, version), wire::shown(response.suite())};
}

StoredKey Client::create_key(std::string_view name, KeyPurpose purpose, std::optional<Suite> suite,
                             std::string_view dst, const TokenTerms& terms) const {
  auto request = for_new_key<v1::CreateKeyRequest>(name, purpose, suite, dst, terms);
  request.set_request_id(wire::random_token());
  return decode(*state_, state_->call<v1::CreateKeyResponse>(request).key());
}

StoredKey Client::import_key(std::string_view name, const bls::SecretKey& secret,
                             KeyPurpose purpose, std::string_view dst,
                             const TokenTerms& terms) const {
  auto request = for_new_key<v1::ImportKeyRequest>(name, purpose, secret.suite(), dst, terms);
  const wire::WipeOnExit copy(*request.mutable_secret());
  request.mutable_secret()->assign(reinterpret_cast<const char*>(secret.bytes().data()),
                                   secret.bytes().size());
  return decode(*state_, state_->call<v1::ImportKeyResponse>(request).key());
}

StoredKey Client::get_key(std::string_view name) const {
  return decode(*state_,
                state_->call<v1::GetKeyResponse>(sdk::about<v1::GetKeyRequest>(name)).key());
}

std::vector<StoredKey> Client::list_keys(std::string_view prefix) const {
  v1::ListKeysRequest request;
  request.set_prefix(sdk::encode_name(prefix));
  std::vector<StoredKey> keys;
  state_->for_each_page<v1::ListKeysResponse>(request, [&](const v1::ListKeysResponse& page) {
    for (const v1::Key& key : page.keys()) keys.push_back(decode(*state_, key));
  });
  return keys;
}

Rotation Client::rotate_key(std::string_view name, const TokenTerms& terms) const {
  auto request = for_new_version<v1::RotateKeyRequest>(name, terms);
  request.set_request_id(wire::random_token());
  const auto response = state_->call<v1::RotateKeyResponse>(request);
  return {decode(*state_, response.key()), response.version()};
}

StoredKey Client::disable_key(std::string_view name, std::uint32_t version) const {
  return change_state<v1::DisableKeyResponse, v1::DisableKeyRequest>(*state_, name, version);
}

StoredKey Client::enable_key(std::string_view name, std::uint32_t version) const {
  return change_state<v1::EnableKeyResponse, v1::EnableKeyRequest>(*state_, name, version);
}

StoredKey Client::destroy_key(std::string_view name, std::uint32_t version) const {
  return change_state<v1::DestroyKeyResponse, v1::DestroyKeyRequest>(*state_, name, version);
}

}  // namespace pairgate
