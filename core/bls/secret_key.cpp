// SkToPk and Sign: draft-irtf-cfrg-bls-signature-05, §2.4, §2.6 and §3.2.1.
#include "bls/keygen.hpp"
#include "bls/signing.hpp"
#include "bls/tuples.hpp"
#include "openssl/random.hpp"
#include "pairgate/bls.hpp"

namespace pairgate::schemes {
namespace {

const AnyCurve& curve_of(Suite suite) {
  if (suite == Suite::rsa) throw std::invalid_argument("the suite rsa is for tokens, and not BLS");
  return suite_info(suite).curve();
}

Bytes public_key_of(const SuiteInfo& suite, ByteView secret) {
  if (suite.scheme == Scheme::bls)
    return secret_multiples(suite, suite.keys(), secret, std::array{suite.keys().generator()})[0];
  return with_stack_wiped([&] {
    const Tuple key = tuple_scheme(suite).public_key(suite, read_secret(suite.curve(), secret));
    return encode_tuples(suite.curve(), {&key, 1})[0];
  });
}

}  // namespace

Value read_secret(const AnyCurve& curve, ByteView secret) {
  if (secret.size() != curve.scalars.size()) {
    throw std::invalid_argument("a secret key has " + std::to_string(curve.scalars.size()) +
                                " bytes, not " + std::to_string(secret.size()));
  }
  std::optional<Value> scalar = curve.scalars.decode(secret);
  if (!scalar) throw std::invalid_argument("a secret key is a big-endian number from 1 to r - 1");
  return std::move(*scalar);
}

std::vector<Bytes> secret_multiples(const SuiteInfo& suite, const AnyGroup& group, ByteView secret,
                                    Values members) {
  return with_stack_wiped([&] {
    const Value scalar = read_secret(suite.curve(), secret);
    return group.encode(group.multiply(members, {&scalar, 1}), suite.form());
  });
}

std::vector<Bytes> sign(Suite suite, ByteView secret, ByteView public_key, Views bodies,
                        std::string_view dst) {
  const AnyCurve& curve = curve_of(suite);
  const SuiteInfo& info = suite_info(suite);
  const ByteView prefix = info.variant == Variant::augmented ? public_key : ByteView{};
  const std::string tag = info.tag(dst);
  std::vector<hash::Message> messages;
  messages.reserve(bodies.size());
  for (const ByteView body : bodies) messages.push_back({tag, prefix, body, info.hash_function()});
  if (info.scheme == Scheme::bls)
    return secret_multiples(info, info.signatures(), secret, info.signatures().hash(messages));
  return with_stack_wiped([&] {
    return encode_tuples(curve,
                         tuple_scheme(info).sign(info, read_secret(curve, secret), messages));
  });
}

}  // namespace pairgate::schemes

namespace pairgate::bls {

struct SecretKey::State {
  Suite suite;
  SecretBytes bytes;
  Bytes public_key{};
};

SecretKey::SecretKey(std::unique_ptr<State> state) : state_(std::move(state)) {
  state_->public_key = schemes::public_key_of(schemes::suite_info(suite()), bytes());
}

SecretKey::SecretKey(SecretKey&&) noexcept = default;
SecretKey& SecretKey::operator=(SecretKey&&) noexcept = default;
SecretKey::~SecretKey() = default;

SecretKey SecretKey::generate(Suite suite) {
  Wiped<std::array<std::uint8_t, schemes::least_ikm_size>> ikm;
  openssl::fill_random(ikm.value);
  return derive(suite, ikm.value);
}

SecretKey SecretKey::derive(Suite suite, ByteView ikm, ByteView key_info) {
  return derive_with_salt(suite, ikm, schemes::draft_04_salt(), key_info);
}

SecretKey SecretKey::derive_with_salt(Suite suite, ByteView ikm, ByteView salt, ByteView key_info) {
  const schemes::AnyScalars& scalars = schemes::curve_of(suite).scalars;
  return from_bytes(suite, with_stack_wiped([&] {
                      return scalars.encode(schemes::derive_secret(scalars, ikm, salt, key_info));
                    }));
}

SecretKey SecretKey::from_bytes(Suite suite, ByteView bytes) {
  schemes::curve_of(suite);
  return SecretKey(std::make_unique<State>(State{suite, {bytes.begin(), bytes.end()}}));
}

Suite SecretKey::suite() const { return state_->suite; }
ByteView SecretKey::bytes() const { return state_->bytes; }
const Bytes& SecretKey::public_key() const { return state_->public_key; }

Bytes SecretKey::sign(ByteView message, std::string_view dst) const {
  return std::move(schemes::sign(suite(), bytes(), public_key(), {&message, 1}, dst)[0]);
}

std::vector<Bytes> SecretKey::sign_batch(std::span<const Bytes> messages,
                                         std::string_view dst) const {
  return schemes::sign(suite(), bytes(), public_key(),
                       std::vector<ByteView>(messages.begin(), messages.end()), dst);
}

}  // namespace pairgate::bls
