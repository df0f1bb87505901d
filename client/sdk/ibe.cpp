// Client's calls for identity-based encryption.
#include "connection/credentials.hpp"
#include "ibe/identity.hpp"
#include "pairgate/v1/ibe.pb.h"
#include "sdk/client_state.hpp"
#include "sdk/fields.hpp"

namespace pairgate {
namespace {

template <class Request>
ibe::MasterKey decode(const sdk::Connection& connection, const Request& request,
                      const v1::MasterKey& key) {
  const std::optional<Suite> suite = parse_suite(key.suite());
  if (!suite) throw connection.bad_response("has this key in a suite that needs a newer release");
  if (key.key_name() != request.key_name() || key.key_version() == 0 ||
      (request.key_version() != 0 && key.key_version() != request.key_version()))
    throw connection.bad_response("gave a key that was not asked for");
  return {key.key_name(), key.key_version(), *suite, key.dst(), bytes_of(key.public_key())};
}

}  // namespace

ibe::MasterKey Client::master_key(std::string_view name, std::uint32_t version) const {
  const auto request = sdk::for_version<v1::GetMasterKeyRequest>(name, version);
  return decode(*state_, request, state_->call<v1::GetMasterKeyResponse>(request).master_key());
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
    return {decode(*state_, request, response.master_key()), std::string(identity),
            view_of(secret)};
  } catch (const std::invalid_argument& fault) {
    throw state_->bad_response(std::string("gave a wrong key: ") + fault.what());
  }
}

}  // namespace pairgate
