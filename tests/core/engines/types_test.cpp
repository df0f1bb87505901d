// Scalars, G1, G2 and GT cannot stand for each other. The compiler makes these checks.
#include "bls/signing.hpp"

namespace pairgate::test {
namespace {

using engines::AnyCurve;
using engines::G1Point;
using engines::G2Point;
using engines::GtElement;

template <class A, class B>
concept Pairs = requires(const AnyCurve& curve, A a, B b) { curve.pair(a, b); };
static_assert(Pairs<G1Point, G2Point>);
static_assert(!Pairs<G2Point, G1Point> && !Pairs<G1Point, G1Point>);
static_assert(!Pairs<engines::Scalar, G2Point> && !Pairs<G1Point, GtElement>);

template <class Group, class A>
concept Adds = requires(const Group& group, A a) { group.add(a, a); };
template <class Group, class A>
concept MultipliesBy = requires(const Group& group, A a) { group.times(group.generator(), a); };

template <class Group, class Own, class... Others>
constexpr bool takes_only = Adds<Group, Own> && (!Adds<Group, Others> && ...) &&
                            (!std::is_constructible_v<Own, Others> && ...);
static_assert(takes_only<engines::AnyScalars, engines::Scalar, G1Point, G2Point, GtElement>);
static_assert(
    takes_only<engines::AnyPoints<G1Point>, G1Point, G2Point, GtElement, engines::Scalar>);
static_assert(
    takes_only<engines::AnyPoints<G2Point>, G2Point, G1Point, GtElement, engines::Scalar>);
static_assert(takes_only<engines::AnyTarget, GtElement, G1Point, G2Point, engines::Scalar>);

static_assert(MultipliesBy<engines::AnyPoints<G1Point>, engines::Scalar>);
static_assert(!MultipliesBy<engines::AnyPoints<G1Point>, G1Point>);
static_assert(!MultipliesBy<engines::AnyTarget, GtElement>);

template <class Point>
concept SignsInG1 = requires(const suites::SuiteInfo& suite, std::vector<Point> hashes) {
  bls::secret_multiples(suite, suite.curve().g1, ByteView(), hashes);
};
static_assert(SignsInG1<G1Point> && !SignsInG1<G2Point>);

// Whichever group a suite signs in, a key is no signature.
[[maybe_unused]] void check_groups_of(const suites::SuiteInfo& suite) {
  suite.with_groups([]<class Signatures>(const Signatures& signatures, const auto& keys) {
    static_assert(Adds<Signatures, decltype(signatures.generator())>);
    static_assert(!Adds<Signatures, decltype(keys.generator())>);
  });
}

}  // namespace
}  // namespace pairgate::test
