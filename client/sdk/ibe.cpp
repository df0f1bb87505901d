// Client's calls for identity-based encryption.
#include <algorithm>

#include "base/packing.hpp"
#include "base/wipe.hpp"
#include "connection/credentials.hpp"
#include "ibe/envelope.hpp"
#include "ibe/identity.hpp"
#include "ibe/input.hpp"
#include "pairgate/v1/ibe.pb.h"
#include "sdk/client_state.hpp"
#include "sdk/fields.hpp"

namespace pairgate {
namespace {

// `version` is the one that was asked for, or 0.
ibe::MasterKey master_in(const sdk::Connection& connection, const v1::MasterKey& key,
                         std::string_view name, std::uint32_t version) {
  const std::optional<Suite> suite = parse_suite(key.suite());
  if (!suite) throw connection.bad_response("has this key in a suite that needs a newer release");
  if (key.key_name() != name || key.key_version() == 0 ||
      (version != 0 && key.key_version() != version))
    throw connection.bad_response("gave a key that was not asked for");
  return {key.key_name(), key.key_version(), *suite, key.dst(), bytes_of(key.public_key())};
}

}  // namespace

ibe::MasterKey Client::master_key(std::string_view name, std::uint32_t version) const {
  const auto request = sdk::for_version<v1::GetMasterKeyRequest>(name, version);
  return master_in(*state_, state_->call<v1::GetMasterKeyResponse>(request).master_key(), name,
                   version);
}

ibe::IdentityKey Client::extract_key(std::string_view name, std::string_view identity,
                                     std::uint32_t version) const {
  ibe::check_identity(identity);
  auto request = sdk::for_version<v1::ExtractRequest>(name, version);
  request.set_identity(std::string(identity));
  auto response = state_->call<v1::ExtractResponse>(request);
  std::string& secret = *response.mutable_secret();
  const wire::WipeOnExit copy(secret);
  try {
    return {master_in(*state_, response.master_key(), name, version), std::string(identity),
            view_of(secret)};
  } catch (const std::invalid_argument& fault) {
    throw state_->bad_response(std::string("gave a wrong key: ") + fault.what());
  }
}

ibe::FileKey Client::file_key(std::string_view name, std::string_view identity, ByteView ciphertext,
                              ByteView associated_data) const {
  ibe::check_identity(identity);
  const ByteView header = ibe::header_of(ciphertext);
  const std::uint32_t version = ibe::recipient_of(header).key_version;
  const Bytes digest = ibe::data_digest_of(header, associated_data);
  auto request = sdk::about_key<v1::DecryptHeaderRequest>(name);
  request.set_identity(std::string(identity));
  request.set_header(text_of(header));
  request.set_data_digest(text_of(digest));
  v1::DecryptHeaderResponse response;
  try {
    state_->check(state_->try_call(request, response));
  } catch (const ServiceError& error) {
    if (error.reason() == "BAD_CIPHERTEXT") throw DecryptionError(error.what());
    if (error.code() != ServiceError::Code::unimplemented) throw;
    // A server of 0.1.0.
    return ibe::file_key_of(extract_key(name, identity, version), header, digest);
  }
  std::string& secret = *response.mutable_file_key();
  const wire::WipeOnExit copy(secret);
  try {
    return {master_in(*state_, response.master_key(), name, version), view_of(secret)};
  } catch (const std::invalid_argument& fault) {
    throw state_->bad_response(std::string("gave a wrong key: ") + fault.what());
  }
}

void Client::decrypt(std::string_view name, std::string_view identity, const ByteReader& ciphertext,
                     const ByteWriter& plaintext, ByteView associated_data) const {
  ibe::Input input(ciphertext);
  const ibe::FileKey key =
      file_key(name, identity, input.peek(ibe::longest_header), associated_data);
  const ByteReader from_start = [&](std::span<std::uint8_t> buffer) {
    const ByteView taken = input.take(buffer.size());
    std::copy(taken.begin(), taken.end(), buffer.begin());
    return taken.size();
  };
  ibe::decrypt(key, from_start, plaintext, associated_data);
}

Bytes Client::decrypt(std::string_view name, std::string_view identity, ByteView ciphertext,
                      ByteView associated_data) const {
  SecretBytes out;
  out.reserve(ciphertext.size());
  const ByteWriter append = [&](ByteView piece) { put_bytes(out, piece); };
  decrypt(name, identity, ibe::reader_of(ciphertext), append, associated_data);
  return {out.begin(), out.end()};
}

}  // namespace pairgate
