#include <numeric>

#include "core/support/engines.hpp"
#include "core/vectors/reading.hpp"
#include "support/catch.hpp"

namespace pairgate::test {

using bls12_381::G1;
using bls12_381::G2;

TEMPLATE_TEST_CASE("multiples of the generator have the published encodings", "", G1, G2) {
  using G = TestType;
  const std::string group = std::is_same_v<G, G1> ? "g1_" : "g2_";
  std::vector<bls12_381::Scalar> scalars;
  std::vector<Bytes> compressed;
  std::vector<Bytes> uncompressed;
  for (const Json& vector : vector_cases("bls12_381_encoding.jsonl")) {
    scalars.push_back({vector["k"].get<std::uint64_t>()});
    compressed.push_back(bytes_at(vector[group + "compressed"]));
    uncompressed.push_back(bytes_at(vector[group + "uncompressed"]));
  }
  for (const bls12_381::Engine* engine : all_engines()) {
    CAPTURE(engine->kernel);
    const auto& points = engine->group<G>();
    const auto multiples =
        points.multiply(std::vector(scalars.size(), Points<G>::generator()), scalars);
    CHECK(points.encode(multiples, curve::Form::compressed) == compressed);
    CHECK(points.encode(multiples, curve::Form::uncompressed) == uncompressed);
    for (const auto& form : {compressed, uncompressed}) {
      const auto decoded = points.decode_vartime(std::vector<ByteView>(form.begin(), form.end()));
      for (std::size_t i = 0; i < multiples.size(); ++i) {
        CHECK(decoded[i].fault == curve::PointFault::none);
        CHECK(Points<G>::same(decoded[i].point, multiples[i]));
      }
    }
  }
}

TEST_CASE("the pairing of the generators is the cube of the standard's") {
  for (const Json& file : vector_cases("pairing_values.json")) {
    const Json& vector = file["BLS12-381"];
    CHECK(Points<G1>::cofactor() == mpz_class(vector["h1"].get<std::string>(), 16));
    CHECK(Points<G2>::cofactor() == mpz_class(vector["h2"].get<std::string>(), 16));
    const std::array pairs{bls12_381::Pair{point_at<G1>(vector["P"]), point_at<G2>(vector["Q"])}};
    const auto e = element_at<tower::Fq6<StoredFp>>(vector["e"]);
    for (const bls12_381::Engine* engine : all_engines()) {
      CHECK(same(engine->pairing.products(pairs, std::array{pairs.size()})[0], {e * e * e}));
    }
  }
}

TEST_CASE("pairings of multiples have the published values") {
  std::vector<bls12_381::Pair> pairs;
  std::vector<bls12_381::Gt> expected;
  for (const Json& vector : vector_cases("bls12_381_pairing_multiples.jsonl")) {
    const mpz_class k = vector["k"].get<unsigned long>();
    pairs.push_back({Points<G1>::times(Points<G1>::generator(), k),
                     Points<G2>::times(Points<G2>::generator(), k)});
    const std::string highest_first = vector["gt"];
    Json coefficients;
    for (std::size_t i = 12; i-- > 0;) coefficients.push_back(highest_first.substr(96 * i, 96));
    expected.push_back({element_at<tower::Fq6<StoredFp>>(coefficients)});
  }
  std::vector<std::size_t> ends(pairs.size());
  std::iota(ends.begin(), ends.end(), 1);
  for (const bls12_381::Engine* engine : all_engines()) {
    const auto values = engine->pairing.products(pairs, ends);
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      CAPTURE(engine->kernel, i);
      CHECK(same(values[i], expected[i]));
    }
  }
}

}  // namespace pairgate::test
