// SkToPk and Sign: draft-irtf-cfrg-bls-signature-05, §2.4, §2.6 and §3.2.1.
#include "kernels/wipe.hpp"
#include "pairgate/bls.hpp"
#include "schemes/keygen.hpp"
#include "schemes/random.hpp"
#include "schemes/secret_multiple.hpp"
#include "schemes/sides.hpp"
#include "schemes/signing.hpp"

namespace pairgate::schemes {

static_assert(secret_size == kernels::divide_up(Curve::r.bit_length(), 8));

void read_secret(Scalar& scalar, ByteView bytes) {
  if (bytes.size() != secret_size) {
    throw std::invalid_argument("a secret key has 32 bytes, not " + std::to_string(bytes.size()));
  }
  constexpr std::size_t limbs = std::tuple_size_v<Scalar>;
  scalar = kernels::from_big_endian<limbs>(bytes);
  const kernels::Word below_order = kernels::is_less_bit(scalar, Curve::r.limbs<limbs>());
  if (kernels::revealed(below_order & ~kernels::is_zero_bit(scalar)) == 0) {
    throw std::invalid_argument("a secret key is a big-endian number from 1 to r - 1");
  }
}

std::vector<Bytes> sign(Suite suite, ByteView secret, ByteView public_key,
                        std::span<const ByteView> bodies, std::string_view dst) {
  const SuiteInfo& info = suite_info(suite);
  const ByteView prefix = info.variant == Variant::augmented ? public_key : ByteView{};
  const std::string tag(dst.size() > hash::longest_tag ? hash::shortened_tag(dst) : dst);
  std::vector<hash::Message> messages;
  messages.reserve(bodies.size());
  for (const ByteView body : bodies)
    messages.push_back({tag.empty() ? info.id : tag, prefix, body});
  return with_sides(suite, [&]<class Sides>(Sides) {
    using S = typename Sides::SignatureGroup;
    const auto& group = engine().group<S>();
    return secret_multiples<S>(secret, group.clear_cofactor(group.hash_uncleared(messages)));
  });
}

}  // namespace pairgate::schemes

namespace pairgate::bls {

struct SecretKey::State {
  Suite suite = Suite::g1_basic;
  kernels::Wiped<schemes::Scalar> scalar;
  kernels::Wiped<std::array<std::uint8_t, schemes::secret_size>> bytes;
  Bytes public_key;
};

// The state arrives with its suite and its scalar.
SecretKey::SecretKey(std::unique_ptr<State> state) : state_(std::move(state)) {
  kernels::to_big_endian(state_->bytes.value, state_->scalar.value);
  state_->public_key = schemes::with_sides(state_->suite, [&]<class Sides>(Sides) {
    return schemes::secret_multiples<typename Sides::KeyGroup>(bytes(),
                                                               {&Sides::generator(), 1})[0];
  });
}

SecretKey::SecretKey(SecretKey&&) noexcept = default;
SecretKey& SecretKey::operator=(SecretKey&&) noexcept = default;
SecretKey::~SecretKey() = default;

SecretKey SecretKey::generate(Suite suite) {
  kernels::Wiped<std::array<std::uint8_t, schemes::least_ikm_size>> ikm;
  schemes::fill_random(ikm.value);
  return derive(suite, ikm.value);
}

SecretKey SecretKey::derive(Suite suite, ByteView ikm, ByteView key_info) {
  return derive_with_salt(suite, ikm, schemes::draft_04_salt(), key_info);
}

SecretKey SecretKey::derive_with_salt(Suite suite, ByteView ikm, ByteView salt, ByteView key_info) {
  auto state = std::make_unique<State>();
  state->suite = suite;
  kernels::with_stack_wiped(
      [&] { schemes::derive_secret(state->scalar.value, ikm, salt, key_info); });
  return SecretKey(std::move(state));
}

SecretKey SecretKey::from_bytes(Suite suite, ByteView bytes) {
  auto state = std::make_unique<State>();
  state->suite = suite;
  schemes::read_secret(state->scalar.value, bytes);
  return SecretKey(std::move(state));
}

Suite SecretKey::suite() const { return state_->suite; }
ByteView SecretKey::bytes() const { return state_->bytes.value; }
const Bytes& SecretKey::public_key() const { return state_->public_key; }

Bytes SecretKey::sign(ByteView message, std::string_view dst) const {
  return schemes::sign(suite(), bytes(), public_key(), {&message, 1}, dst)[0];
}

std::vector<Bytes> SecretKey::sign_batch(std::span<const Bytes> messages,
                                         std::string_view dst) const {
  return schemes::sign(suite(), bytes(), public_key(),
                       std::vector<ByteView>(messages.begin(), messages.end()), dst);
}

}  // namespace pairgate::bls
