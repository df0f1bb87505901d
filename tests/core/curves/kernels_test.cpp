// Every operation of an engine, on each served curve. On plain arrays a value that could overflow
// throws, whatever the data, so one run of each proves its bounds.
#include "core/support/engines.hpp"
#include "core/support/numbers.hpp"
#include "engines/served.hpp"
#include "pairgate/types.hpp"
#include "support/catch.hpp"

namespace pairgate::test {
namespace {

// The encodings of all that the engine gives for so many items.
template <class Params>
class Results {
 public:
  Results(const engines::EngineOn<Params>& engine, std::size_t count) : scalars_(count) {
    Seeded random;
    for (auto& scalar : scalars_)
      scalar = to_limbs<curve::Scalar<Params>>(random_below(random, to_mpz(Params::r)));
    const auto p = work_in(engine.g1);
    const auto q = work_in(engine.g2);

    const auto lines = engine.pairing.prepare(q[0]);
    std::vector<typename engines::PairingEngine<Params>::Pair> pairs;
    std::vector<std::size_t> ends;
    for (std::size_t i = 0; i < count; ++i) {
      pairs.insert(pairs.end(), {{p[i], q[0], &lines}, {p[i], q[i]}});
      ends.push_back(pairs.size());
    }
    keep_values(engine.pairing.power(engine.pairing.products(pairs, ends), scalars_));

    // One product is long enough for the affine loop in each lane, and has an identity.
    if (count > 1) {
      for (std::size_t i = 0; i < 120; ++i) pairs.push_back({p[i % count], q[i % 3]});
      pairs.back().p = pairs.back().p - pairs.back().p;
      ends.back() = pairs.size();
      keep_values(engine.pairing.products(pairs, ends));
    }
  }

  std::vector<Bytes> encodings;

 private:
  void keep_values(const auto& values) {
    for (const auto& value : values) {
      encodings.emplace_back(Params::embedding_degree * curve::element_size<field::Stored<Params>>);
      curve::write_element(encodings.back(), value.value);
    }
  }

  template <class G>
  auto work_in(const engines::GroupEngine<G>& group) {
    using Points = std::vector<curve::Point<G>>;
    const auto keep = [&](const auto& points) {
      std::vector<Bytes> more = group.encode(points, curve::Form::compressed);
      encodings.insert(encodings.end(), more.begin(), more.end());
      return more;
    };
    const std::vector messages(scalars_.size(),
                               hash::Message{"tag", {}, {}, hash::function_for<Params>});
    auto members = group.multiply(group.clear_cofactor(group.hash_uncleared(messages)), scalars_);
    const std::vector<Bytes> encoded = keep(members);
    for (const auto& each :
         group.decode_vartime(std::vector<ByteView>(encoded.begin(), encoded.end())))
      keep(Points{each.point});
    keep(group.map_uncleared(std::vector(members.size(), G::generator().x)));
    keep(Points{group.msm_vartime(members, scalars_)});

    // A short run is multiplied, and a long one goes into buckets.
    const Points many(members.size() + 20, members[0]);
    const std::vector weights(many.size(), curve::Weight{0x8123456789abcdef});
    keep(group.weighted_sums_vartime(many, weights, std::array{members.size(), many.size()}));
    return members;
  }

  std::vector<curve::Scalar<Params>> scalars_;
};

}  // namespace

TEMPLATE_TEST_CASE("every kernel gives the portable one's results, alone and in lanes", "",
                   curve::Bls12_381, curve::AltBn128, curve::Bls24_509) {
  const std::size_t count = GENERATE(1, 7);
  const std::vector<Bytes> expected =
      Results(engines::portable_engine<TestType>(), count).encodings;
  CHECK(Results(engines::engine<TestType>(), count).encodings == expected);
#ifdef PAIRGATE_PLAIN_ENGINES
  CHECK(Results(plain_lanes_engine<TestType>(), count).encodings == expected);
#endif
}

}  // namespace pairgate::test
