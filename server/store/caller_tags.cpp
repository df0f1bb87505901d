#include "store/caller_tags.hpp"

#include <openssl/core_names.h>
#include <openssl/crypto.h>
#include <openssl/params.h>

#include <algorithm>

#include "base/packing.hpp"
#include "openssl/aead.hpp"
#include "openssl/random.hpp"
#include "openssl/sha256.hpp"

namespace pairgate::store {
namespace {

using openssl::Aead;

enum class Tagged : std::uint8_t { record = 1, deletion = 2, term = 3 };

constexpr std::size_t root_size = sizeof(callers::Digest) + 3 * sizeof(std::int64_t);

void put_text(Bytes& out, const std::string& text) {
  put_number(out, text.size(), 4);
  put_bytes(out, view_of(text));
}

Bytes start_of(Tagged kind, const std::string& name, CallerState state) {
  Bytes out;
  out.reserve(256);
  out.push_back(static_cast<std::uint8_t>(kind));
  put_text(out, name);
  put_number(out, state.revision, 8);
  put_number(out, state.doubts, 8);
  return out;
}

void put_record(Bytes& out, const callers::Caller& caller) {
  put_number(out, caller.rate_limit, 4);
  put_number(out, caller.token_quota, 4);
  put_number(out, caller.create_time, 8);
  put_number(out, caller.grants.size(), 4);
  for (const callers::Grant& grant : caller.grants) {
    for (const auto* list : {&grant.operations, &grant.keys, &grant.identities}) {
      put_number(out, list->size(), 4);
      for (const std::string& entry : *list) put_text(out, entry);
    }
  }
  for (const callers::Credential& credential : caller.credentials) {
    put_number(out, static_cast<std::uint32_t>(credential.kind), 4);
    put_bytes(out, credential.digest);
    put_bytes(out, credential.certified_key);
    put_number(out, credential.create_time, 8);
    put_number(out, credential.expire_time, 8);
  }
}

}  // namespace

CallerSum& CallerSum::operator^=(const CallerSum& other) {
  for (std::size_t i = 0; i < mac.size(); ++i) mac[i] ^= other.mac[i];
  revisions ^= other.revisions;
  doubts ^= other.doubts;
  return *this;
}

bool CallerSum::is_zero() const {
  constexpr callers::Digest zeros{};
  return CRYPTO_memcmp(mac.data(), zeros.data(), zeros.size()) == 0 && (revisions | doubts) == 0;
}

CallerTags::CallerTags(const keys::Sealer& sealer) {
  sealer.derive_key(tag_key_, "pairgate caller tags 1");
  sealer.derive_key(root_key_, "pairgate caller root 1");
  const openssl::Owned<EVP_MAC, EVP_MAC_free> hmac(EVP_MAC_fetch(nullptr, "HMAC", nullptr));
  if (hmac) context_.reset(EVP_MAC_CTX_new(hmac.get()));
  std::string digest = "SHA256";
  const std::array parameters{
      OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_DIGEST, digest.data(), 0),
      OSSL_PARAM_construct_end()};
  openssl::require(context_ && EVP_MAC_CTX_set_params(context_.get(), parameters.data()) == 1,
                   "HMAC");
}

callers::Digest CallerTags::mac(ByteView message) {
  callers::Digest out;
  std::size_t size = 0;
  openssl::require(
      EVP_MAC_init(context_.get(), tag_key_.value.data(), tag_key_.value.size(), nullptr) == 1 &&
          EVP_MAC_update(context_.get(), message.data(), message.size()) == 1 &&
          EVP_MAC_final(context_.get(), out.data(), &size, out.size()) == 1,
      "HMAC");
  return out;
}

Bytes CallerTags::tag(const std::string& name, CallerState state, const callers::Caller* caller) {
  Bytes message = start_of(caller ? Tagged::record : Tagged::deletion, name, state);
  if (caller) put_record(message, *caller);
  const callers::Digest made = mac(message);
  return {made.begin(), made.end()};
}

bool CallerTags::is_tag(ByteView tag, const std::string& name, CallerState state,
                        const callers::Caller* caller) {
  const Bytes right = this->tag(name, state, caller);
  return tag.size() == right.size() && CRYPTO_memcmp(tag.data(), right.data(), tag.size()) == 0;
}

CallerSum CallerTags::term(const std::string& name, CallerState state) {
  if (state.revision == 0) return {};
  return {mac(start_of(Tagged::term, name, state)), state.revision, state.doubts};
}

// The sum must stay secret: with enough of its values, terms that cancel could be found.
Bytes CallerTags::seal(const CallerRoot& root) const {
  SecretBytes plain(root.sum.mac.begin(), root.sum.mac.end());
  for (const std::int64_t number : {root.sum.revisions, root.sum.doubts, root.revision})
    put_number(plain, number, 8);
  Bytes sealed(Aead::nonce_size + root_size + Aead::tag_size);
  const auto nonce = std::span(sealed).first<Aead::nonce_size>();
  openssl::fill_random(nonce);
  Aead(Aead::Cipher::aes_256_gcm, root_key_.value)
      .seal(std::span(sealed).subspan(nonce.size()), plain, nonce);
  return sealed;
}

std::optional<CallerRoot> CallerTags::open(ByteView sealed) const {
  SecretBytes plain(root_size);
  if (sealed.size() != Aead::nonce_size + root_size + Aead::tag_size ||
      !Aead(Aead::Cipher::aes_256_gcm, root_key_.value)
           .open(plain, sealed.subspan(Aead::nonce_size), sealed.first<Aead::nonce_size>()))
    return std::nullopt;
  CallerRoot root;
  Unpacker fields(plain, "the root");
  std::ranges::copy(fields.take(root.sum.mac.size()), root.sum.mac.begin());
  for (std::int64_t* number : {&root.sum.revisions, &root.sum.doubts, &root.revision})
    *number = static_cast<std::int64_t>(fields.number(8));
  return root;
}

std::int64_t inherited_revision(const callers::Caller& caller) {
  Bytes record;
  put_record(record, caller);
  const auto digest = openssl::Sha256().add(record).finish();
  return -1 - static_cast<std::int64_t>(number_in(ByteView(digest).first(8)) >> 2);
}

}  // namespace pairgate::store
