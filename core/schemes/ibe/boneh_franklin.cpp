#include "ibe/boneh_franklin.hpp"

#include <openssl/crypto.h>

#include "schemes/checked_point.hpp"
#include "schemes/packing.hpp"
#include "schemes/random.hpp"
#include "schemes/secret_multiple.hpp"
#include "schemes/sides.hpp"

namespace pairgate::ibe {
namespace {

using hash::bytes_of;
using hash::Sha256;
using schemes::engine;
using schemes::Scalar;

SecretBytes masked(ByteView bytes, const Sha256::Digest& mask) {
  SecretBytes out(bytes.begin(), bytes.end());
  for (std::size_t i = 0; i < out.size(); ++i) out[i] ^= mask.at(i);
  return out;
}

// The pairing is the cube of the textbook one, and its coefficients are written highest first.
Sha256::Digest h2(const schemes::Gt& g) {
  std::array<std::uint8_t, 12 * curve::Encoding<schemes::G1>::element_size> bytes{};
  curve::write_element(bytes, g.value);
  return Sha256().add(bytes_of("IBE-H2")).add(bytes).finish();
}

// The time shows how many candidates were thrown away, which tells nothing of the one that is kept.
Sha256::Digest h3(ByteView sigma, ByteView message) {
  constexpr std::size_t limbs = std::tuple_size_v<Scalar>;
  Sha256 sha;
  const Sha256::Digest seed = sha.add(bytes_of("IBE-H3")).add(sigma).add(message).finish();
  for (unsigned i = 1; i < UINT16_MAX; ++i) {
    const std::array counter{static_cast<std::uint8_t>(i), static_cast<std::uint8_t>(i >> 8)};
    Sha256::Digest r = sha.add(counter).add(seed).finish();
    r[0] >>= 1;
    const kernels::Word fits =
        kernels::is_less_bit(kernels::from_big_endian<limbs>(r), schemes::Curve::r.limbs<limbs>());
    if (kernels::revealed(fits) != 0) return r;
  }
  throw std::runtime_error("no candidate for H3 was below the group's order");
}

Sha256::Digest h4(ByteView sigma) { return Sha256().add(bytes_of("IBE-H4")).add(sigma).finish(); }

template <class Sides>
Bytes times_generator(ByteView r) {
  return schemes::secret_multiples<typename Sides::KeyGroup>(r, {&Sides::generator(), 1})[0];
}

kernels::WipedVector<schemes::Gt> pairing_of(const schemes::Pair& pair) {
  return engine().pairing.products({&pair, 1}, std::array<std::size_t, 1>{1});
}

// (H(identity), master key).
template <class Sides>
schemes::Pair public_pair(const Target& target) {
  const auto master = schemes::checked_point<typename Sides::KeyGroup>(target.master_key);
  if (!master) throw std::invalid_argument("the master key is not a public key of its suite");
  const auto& group = engine().group<typename Sides::SignatureGroup>();
  const hash::Message message{
      target.dst.empty() ? suite_id(target.suite) : target.dst, {}, target.identity};
  return Sides::pair(group.clear_cofactor(group.hash_uncleared({&message, 1}))[0], *master);
}

// As schemes::with_sides, and then wipes the stack.
template <class Action>
auto in_secret(Suite suite, Action action) {
  return kernels::with_stack_wiped([&] { return schemes::with_sides(suite, action); });
}

}  // namespace

std::size_t wrapped_size(Suite suite, std::size_t message_size) {
  return 2 * message_size + schemes::with_sides(suite, []<class Sides>(Sides) {
           return curve::Encoding<typename Sides::KeyGroup>::compressed_size;
         });
}

Bytes wrap(const Target& target, ByteView message, ByteView sigma) {
  return in_secret(target.suite, [&]<class Sides>(Sides) {
    const auto g = pairing_of(public_pair<Sides>(target));
    const Sha256::Digest r = h3(sigma, message);
    Scalar exponent;
    schemes::read_secret(exponent, r);
    Bytes out = times_generator<Sides>(r);
    schemes::put_bytes(out, masked(sigma, h2(engine().pairing.power(g, {&exponent, 1})[0])));
    schemes::put_bytes(out, masked(message, h4(sigma)));
    return out;
  });
}

std::optional<SecretBytes> unwrap(Suite suite, ByteView identity_key, ByteView wrapped,
                                  std::size_t message_size) {
  return in_secret(suite, [&]<class Sides>(Sides) -> std::optional<SecretBytes> {
    const auto d = schemes::checked_point<typename Sides::SignatureGroup>(identity_key);
    if (!d) throw std::invalid_argument("it is not a point of the subgroup other than infinity");
    if (wrapped.size() != wrapped_size(suite, message_size)) return std::nullopt;
    const ByteView u_bytes = wrapped.first(wrapped.size() - 2 * message_size);
    const auto u = schemes::checked_point<typename Sides::KeyGroup>(u_bytes);
    if (!u) return std::nullopt;

    const SecretBytes sigma = masked(wrapped.subspan(u_bytes.size(), message_size),
                                     h2(pairing_of(Sides::pair(*d, *u))[0]));
    SecretBytes message = masked(wrapped.last(message_size), h4(sigma));
    const Bytes expected = times_generator<Sides>(h3(sigma, message));
    const int difference = CRYPTO_memcmp(expected.data(), u_bytes.data(), u_bytes.size());
    if (kernels::revealed(kernels::is_zero_bit(difference)) == 0) return std::nullopt;
    return message;
  });
}

bool is_key_of(const Target& target, ByteView identity_key) {
  return in_secret(target.suite, [&]<class Sides>(Sides) {
    const schemes::Pair opening = public_pair<Sides>(target);
    const auto d = schemes::checked_point<typename Sides::SignatureGroup>(identity_key);
    return d && schemes::product_is_one(opening, Sides::closing_pair(engine(), *d));
  });
}

SecretBytes random_secret(std::size_t size) {
  SecretBytes secret(size);
  schemes::fill_random(secret);
  return secret;
}

}  // namespace pairgate::ibe
