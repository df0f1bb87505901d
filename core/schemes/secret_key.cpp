// SkToPk and Sign: draft-irtf-cfrg-bls-signature-05, §2.4, §2.6 and §3.2.1.
#include "kernels/wipe.hpp"
#include "pairgate/bls.hpp"
#include "schemes/keygen.hpp"
#include "schemes/random.hpp"
#include "schemes/sides.hpp"

namespace pairgate::bls {

using schemes::Scalar;

struct SecretKey::State {
  static constexpr std::size_t size = kernels::divide_up(schemes::Curve::r.bit_length(), 8);

  Suite suite = Suite::g1_basic;
  kernels::Wiped<Scalar> scalar;
  kernels::Wiped<std::array<std::uint8_t, size>> bytes;
  Bytes public_key;

  // The secret times each point, compressed.
  template <class G>
  std::vector<Bytes> multiply(std::span<const curve::Point<G>> points) const {
    const auto& group = schemes::engine().group<G>();
    return kernels::with_stack_wiped([&] {
      return group.encode(group.multiply(points, {&scalar.value, 1}), curve::Form::compressed);
    });
  }

  std::vector<Bytes> sign(std::span<const ByteView> bodies, std::string_view dst) const {
    const schemes::SuiteInfo& info = schemes::suite_info(suite);
    const ByteView prefix = info.variant == schemes::Variant::augmented ? public_key : ByteView{};
    const std::string tag(dst.size() > hash::longest_tag ? hash::shortened_tag(dst) : dst);
    std::vector<hash::Message> messages;
    messages.reserve(bodies.size());
    for (const ByteView body : bodies)
      messages.push_back({tag.empty() ? info.id : tag, prefix, body});
    return schemes::with_sides(suite, [&]<class Sides>(Sides) {
      using S = typename Sides::SignatureGroup;
      const auto& group = schemes::engine().group<S>();
      return multiply<S>(group.clear_cofactor(group.hash_uncleared(messages)));
    });
  }
};

// The state arrives with its suite and its scalar.
SecretKey::SecretKey(std::unique_ptr<State> state) : state_(std::move(state)) {
  kernels::to_big_endian(state_->bytes.value, state_->scalar.value);
  state_->public_key = schemes::with_sides(state_->suite, [&]<class Sides>(Sides) {
    return state_->multiply<typename Sides::KeyGroup>({&Sides::generator(), 1})[0];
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
  if (bytes.size() != State::size) {
    throw std::invalid_argument("a secret key has 32 bytes, not " + std::to_string(bytes.size()));
  }
  constexpr std::size_t limbs = std::tuple_size_v<Scalar>;
  auto state = std::make_unique<State>();
  state->suite = suite;
  Scalar& scalar = state->scalar.value;
  scalar = kernels::from_big_endian<limbs>(bytes);
  const kernels::Word below_order = kernels::is_less_bit(scalar, schemes::Curve::r.limbs<limbs>());
  if ((below_order & ~kernels::is_zero_bit(scalar)) == 0) {
    throw std::invalid_argument("a secret key is a big-endian number from 1 to r - 1");
  }
  return SecretKey(std::move(state));
}

Suite SecretKey::suite() const { return state_->suite; }
ByteView SecretKey::bytes() const { return state_->bytes.value; }
const Bytes& SecretKey::public_key() const { return state_->public_key; }

Bytes SecretKey::sign(ByteView message, std::string_view dst) const {
  return state_->sign({&message, 1}, dst)[0];
}

std::vector<Bytes> SecretKey::sign_batch(std::span<const Bytes> messages,
                                         std::string_view dst) const {
  return state_->sign(std::vector<ByteView>(messages.begin(), messages.end()), dst);
}

}  // namespace pairgate::bls
