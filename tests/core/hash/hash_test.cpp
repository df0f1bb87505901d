#include "core/support/engines.hpp"
#include "core/support/fields.hpp"
#include "core/support/points.hpp"
#include "hash/bls12_381_g1_map.hpp"
#include "hash/bls12_381_g2_map.hpp"
#include "hash/sswu.hpp"
#include "support/catch.hpp"
#include "support/hex.hpp"

namespace pairgate::test {
namespace {

using bls12_381::G1;
using bls12_381::G2;

template <class G>
bool is_on_curve(const curve::Point<G>& p) {
  const auto b_term = G::template times_b<1>(p.z * p.z * p.z);
  return same_element(p.y * p.y * p.z, p.x * p.x * p.x + b_term) && Points<G>::same(p, p);
}

Bytes expanded(const hash::Message& message, std::size_t size = 40) {
  Bytes out(size);
  hash::Expander().expand(message, out);
  return out;
}

}  // namespace

TEMPLATE_TEST_CASE("the map reaches the curve, and its isogeny is a homomorphism", "", G1, G2) {
  using Field = typename TestType::Field;
  using Sswu = hash::Sswu<TestType>;
  using Isogeny = hash::Isogeny<TestType>;
  using Constants = hash::MapConstants<bls12_381::Curve, Field::degree>;
  Seeded random;
  const auto u = random_element<Field>(random);
  std::vector inputs{Field::zero(), Field::one(), u, -u};
  // The other input for which the map would divide by zero.
  const auto root = tower::square_root(-inverse(field::from_hex<Field>(Constants::z)));
  if (root.exists.holds_vartime()) inputs.push_back(root.value);

  for (const Field& a : inputs) {
    const auto image = Isogeny::apply(Sswu::map(a));
    CHECK(is_on_curve(image));
    CHECK(nowhere(image.is_identity()));
    for (const Field& b : inputs) {
      const auto sum = Isogeny::apply(Sswu::add(Sswu::map(a), Sswu::map(b)));
      CHECK(Points<TestType>::same(sum, image + Isogeny::apply(Sswu::map(b))));
    }
  }
}

TEMPLATE_TEST_CASE("every kernel hashes to the same members", "", G1, G2) {
  using P = Points<TestType>;
  Seeded random;
  std::vector<Bytes> bodies(13);
  std::vector<hash::Message> messages;
  for (Bytes& body : bodies) {
    body = random.bytes(20 * messages.size());
    messages.push_back({messages.size() % 2 == 0 ? "even" : "odd", {}, body});
  }
  const auto hashed = [&](const bls12_381::Engine& engine) {
    const auto& group = engine.group<TestType>();
    return group.encode(group.clear_cofactor(group.hash_uncleared(messages)),
                        curve::Form::compressed);
  };
  const auto expected = hashed(engines::portable_engine());
  for (const Bytes& point : expected) CHECK(nowhere(P::decoded(point).is_identity()));
  for (const bls12_381::Engine* engine : all_engines()) CHECK(hashed(*engine) == expected);
}

TEST_CASE("expansion hashes the prefix and the body as one message") {
  const ByteView text = view_of("prefix and body");
  CHECK(expanded({"tag", text.first(6), text.subspan(6)}) == expanded({"tag", {}, text}));
  CHECK(expanded({"tag", {}, text.subspan(6)}) != expanded({"tag", {}, text}));
}

TEST_CASE("a tag is replaced by its digest from 256 bytes on") {
  for (const std::size_t size : {255, 256}) {
    const std::string tag(size, 't');
    const auto digest = openssl::Sha256().add(view_of("H2C-OVERSIZE-DST-" + tag)).finish();
    const std::string short_tag(digest.begin(), digest.end());
    CHECK((expanded({tag, {}, {}}) == expanded({short_tag, {}, {}})) == (size == 256));
  }
}

TEST_CASE("expansion with SHA-512 gives the first output of RFC 9380's appendix K.3") {
  CHECK(to_hex(expanded({"QUUX-V01-CS02-with-expander-SHA512-256", {}, {}, hash::Function::sha512},
                        32)) == "6b9a7312411d92f921c6f68ca0b6380730a1a4d982c507211a90964c394179ba");
}

TEST_CASE("Keccak-256 has Ethereum's padding, and starts afresh") {
  const auto hasher = hash::Hasher::of(hash::Function::keccak256);
  hasher->add(Bytes(300, 1)).finish();
  CHECK(to_hex(ByteView(hasher->finish()).first(32)) ==
        "c5d2460186f7233c927e7db2dcc703c0e500b653ca82273b7bfad8045d85a470");
}

TEST_CASE("expansion refuses what RFC 9380 forbids") {
  CHECK_THROWS_AS(expanded({"", {}, {}}), std::invalid_argument);
  CHECK_NOTHROW(expanded({"tag", {}, {}}, 8160));
  CHECK_THROWS_AS(expanded({"tag", {}, {}}, 8161), std::invalid_argument);
}

}  // namespace pairgate::test
