// SkToPk and Sign: draft-irtf-cfrg-bls-signature-05, §2.4, §2.6 and §3.2.1.
#include "bls/keygen.hpp"
#include "bls/signing.hpp"
#include "openssl/random.hpp"
#include "pairgate/bls.hpp"
#include "thesis/tuples.hpp"

namespace pairgate::bls {
namespace {

using engines::AnyCurve;
using suites::Scheme;
using suites::SuiteInfo;

const AnyCurve& curve_of(Suite suite) {
  if (suite == Suite::rsa) throw std::invalid_argument("the suite rsa is for tokens, and not BLS");
  return suites::suite_info(suite).curve();
}

Bytes public_key_of(const SuiteInfo& suite, ByteView secret) {
  if (suite.scheme == Scheme::bls) {
    return suite.with_groups([&](const auto& /*signatures*/, const auto& keys) {
      return std::move(secret_multiples(suite, keys, secret, {keys.generator()})[0]);
    });
  }
  return with_stack_wiped([&] {
    const thesis::Tuple key =
        thesis::tuple_scheme(suite).public_key(suite, read_secret(suite.curve(), secret));
    return thesis::encode_tuples(suite.curve(), {&key, 1})[0];
  });
}

}  // namespace

engines::Scalar read_secret(const AnyCurve& curve, ByteView secret) {
  if (secret.size() != curve.scalars.size()) {
    throw std::invalid_argument("a secret key has " + std::to_string(curve.scalars.size()) +
                                " bytes, not " + std::to_string(secret.size()));
  }
  std::optional<engines::Scalar> scalar = curve.scalars.decode(secret);
  if (!scalar) throw std::invalid_argument("a secret key is a big-endian number from 1 to r - 1");
  return std::move(*scalar);
}

std::vector<Bytes> sign(Suite suite, ByteView secret, ByteView public_key, engines::Views bodies,
                        std::string_view dst) {
  const AnyCurve& curve = curve_of(suite);
  const SuiteInfo& info = suites::suite_info(suite);
  const ByteView prefix = info.variant == suites::Variant::augmented ? public_key : ByteView{};
  const std::string tag = info.tag(dst);
  std::vector<hash::Message> messages;
  messages.reserve(bodies.size());
  for (const ByteView body : bodies) messages.push_back({tag, prefix, body, info.hash_function()});
  if (info.scheme == Scheme::bls) {
    return info.with_groups([&](const auto& signatures, const auto& /*keys*/) {
      return secret_multiples(info, signatures, secret, signatures.hash(messages));
    });
  }
  return with_stack_wiped([&] {
    return thesis::encode_tuples(
        curve, thesis::tuple_scheme(info).sign(info, read_secret(curve, secret), messages));
  });
}

struct SecretKey::State {
  Suite suite;
  SecretBytes bytes;
  Bytes public_key{};
};

SecretKey::SecretKey(std::unique_ptr<State> state) : state_(std::move(state)) {
  state_->public_key = public_key_of(suites::suite_info(suite()), bytes());
}

SecretKey::SecretKey(SecretKey&&) noexcept = default;
SecretKey& SecretKey::operator=(SecretKey&&) noexcept = default;
SecretKey::~SecretKey() = default;

SecretKey SecretKey::generate(Suite suite) {
  Wiped<std::array<std::uint8_t, least_ikm_size>> ikm;
  openssl::fill_random(ikm.value);
  return derive(suite, ikm.value);
}

SecretKey SecretKey::derive(Suite suite, ByteView ikm, ByteView key_info) {
  return derive_with_salt(suite, ikm, draft_04_salt(), key_info);
}

SecretKey SecretKey::derive_with_salt(Suite suite, ByteView ikm, ByteView salt, ByteView key_info) {
  const engines::AnyScalars& scalars = curve_of(suite).scalars;
  return from_bytes(suite, with_stack_wiped([&] {
                      return scalars.encode(derive_secret(scalars, ikm, salt, key_info));
                    }));
}

SecretKey SecretKey::from_bytes(Suite suite, ByteView bytes) {
  curve_of(suite);
  return SecretKey(std::make_unique<State>(State{suite, {bytes.begin(), bytes.end()}}));
}

Suite SecretKey::suite() const { return state_->suite; }
ByteView SecretKey::bytes() const { return state_->bytes; }
const Bytes& SecretKey::public_key() const { return state_->public_key; }

Bytes SecretKey::sign(ByteView message, std::string_view dst) const {
  return std::move(bls::sign(suite(), bytes(), public_key(), {&message, 1}, dst)[0]);
}

std::vector<Bytes> SecretKey::sign_batch(std::span<const Bytes> messages,
                                         std::string_view dst) const {
  return bls::sign(suite(), bytes(), public_key(),
                   std::vector<ByteView>(messages.begin(), messages.end()), dst);
}

}  // namespace pairgate::bls
