#include "core/support/engines.hpp"
#include "core/vectors/reading.hpp"
#include "hash/bls12_381_g1_map.hpp"
#include "hash/bls12_381_g2_map.hpp"
#include "hash/sswu.hpp"
#include "support/catch.hpp"

namespace pairgate::test {

using bls12_381::G1;
using bls12_381::G2;

TEST_CASE("expand_message_xmd gives RFC 9380's outputs") {
  hash::Expander expander;
  for (const Json& vector : vector_cases("expand_message_xmd_sha256.jsonl")) {
    CAPTURE(vector["id"]);
    const std::string tag = vector["dst"];
    const Bytes message = bytes_at(vector["msg"]);
    Bytes out(vector["len"].get<std::size_t>());
    expander.expand({tag, {}, message}, out);
    CHECK(to_hex(out) == vector["out"].get<std::string>());
  }
}

TEMPLATE_TEST_CASE("hashing to the curve gives RFC 9380's points", "", G1, G2) {
  using G = TestType;
  const std::string group = std::is_same_v<G, G1> ? "BLS12381G1" : "BLS12381G2";
  const auto vectors = vector_cases("h2c_bls12_381.jsonl");
  std::size_t hashed = 0;
  for (const Json& vector : vectors) {
    const std::string suite = vector["suite"];
    if (!suite.starts_with(group)) continue;
    CAPTURE(vector["id"]);
    for (std::size_t i = 0; i < vector["u"].size(); ++i) {
      const auto u = element_at<typename G::Field>(vector["u"][i]);
      const auto mapped = hash::Isogeny<G>::apply(hash::Sswu<G>::map(u));
      CHECK(Points<G>::same(mapped, point_at<G>(vector["Q"][i])));
    }
    if (!suite.ends_with("_RO_")) continue;

    const std::string tag = vector["dst"];
    const Bytes body = bytes_at(vector["msg"]);
    const std::vector<hash::Message> enough_for_lanes(3, {tag, {}, body});
    for (const bls12_381::Engine* engine : all_engines()) {
      CAPTURE(engine->kernel);
      const auto& points = engine->group<G>();
      for (const auto& point : points.clear_cofactor(points.hash_uncleared(enough_for_lanes))) {
        CHECK(Points<G>::same(point, point_at<G>(vector["P"])));
      }
    }
    ++hashed;
  }
  CHECK((vectors.empty() || hashed > 0));
}

}  // namespace pairgate::test
