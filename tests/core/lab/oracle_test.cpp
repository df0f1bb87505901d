// The fast core against the lab, with which it shares no arithmetic.
#include <set>
#include <thread>

#include "core/lab/checks.hpp"
#include "core/support/curves.hpp"
#include "core/support/numbers.hpp"
#include "lab/catalogue.hpp"
#include "lab/relation.hpp"
#include "variants/variants.hpp"

namespace pairgate::test {
namespace {

using engines::G1Point;
using engines::G2Point;
using engines::GtElement;
using lab::Element;
using lab::Integer;

// The fast core's values in the lab's terms, by the definitions in docs/reference/curves.md.
class Bridge {
 public:
  explicit Bridge(const engines::AnyCurve& other)
      : fast(other), slow(lab::curve_named(other.name)), z(slow.origin()->seed) {}

  lab::Point in_g1(const G1Point& point) const {
    const lab::Integers numbers = numbers_of(fast.g1, point);
    return {slow.field().constant(numbers[1]), slow.field().constant(numbers[0])};
  }

  // On the twist for which it lands on the curve.
  lab::Point in_g2(const G2Point& point) const {
    const lab::Integers numbers = numbers_of(fast.g2, point);
    const Element x = in_fq(numbers, 1);
    const Element y = in_fq(numbers, 0);
    lab::Point image{x * w(2), y * w(3)};
    return slow.contains(image) ? image : lab::Point{x * w(-2), y * w(-3)};
  }

  Element in_gt(const GtElement& value) const {
    const lab::Integers numbers = numbers_of(fast.gt, value);
    Element sum = slow.field().zero();
    for (std::size_t i = 0; const int power : {0, 2, 4, 1, 3, 5})
      sum = sum + in_fq(numbers, i++) * w(power);
    return sum;
  }

  // The optimal ate pairing's.
  lab::Integers relation() const {
    if (family() == "bn") return {6 * z + 2, 1, -1, 1};
    return family() == "kss18" ? lab::Integers{z, 3, 0, 0, -1} : lab::Integers{z, -1};
  }

  Integer multiple() const {
    if (family() == "bn") return 2 * z * (6 * z * z + 3 * z + 1);
    return family() == "kss18" ? Integer(3 * z * z / 49) : Integer(3);
  }

  // With Z = 1.
  template <class Point>
  Point random_member(const engines::AnyPoints<Point>& group, Seeded& random) const {
    const engines::Scalar scalar = scalar_of(fast, random_below(random, slow.r() - 1) + 1);
    return point_of(group, group.encoding(group.times(group.generator(), scalar)));
  }

  const engines::AnyCurve& fast;
  const lab::Curve slow;
  const Integer z;

 private:
  const std::string& family() const { return slow.origin()->family.name; }
  Element w(int power) const { return slow.field().w().power(power); }

  // The last in the encoding comes first.
  template <class Member>
  lab::Integers numbers_of(const engines::AnyGroup<Member>& group, const Member& value) const {
    const Bytes encoding = group.encoding(value, curve::Form::uncompressed);
    lab::Integers numbers;
    for (std::size_t end = encoding.size(); end > 0; end -= fast.g1.size())
      numbers.push_back(number_of(ByteView(encoding).first(end).last(fast.g1.size())));
    return numbers;
  }

  Element in_fq(const lab::Integers& numbers, std::size_t index) const {
    const std::size_t degree = slow.k() / 6;
    const Element u =
        w(degree == 4 ? 12 : 6) - slow.field().constant(degree == 3 ? Integer() : shift());
    const std::array basis{w(0), u, degree == 3 ? u * u : w(6), u * w(6)};
    Element sum = slow.field().zero();
    for (std::size_t i = 0; i < degree; ++i)
      sum = sum + basis[i] * slow.field().constant(numbers[index * degree + i]);
    return sum;
  }

  Integer shift() const { return (slow.p() - slow.field().modulus()[slow.k() / 2]) / 2; }
};

pairing::Executor on_threads(std::size_t count) {
  return {count, [count](const std::function<void(std::size_t)>& task) {
            std::vector<std::jthread> threads;
            threads.reserve(count);
            for (std::size_t i = 0; i < count; ++i) threads.emplace_back(task, i);
          }};
}

// Its power of the Weil pairing, which has the easy part of the final exponentiation as a factor.
Integer weil_power(const Bridge& bridge, bool is_alpha) {
  const Integer& p = bridge.slow.p();
  const Integer& z = bridge.z;
  const std::size_t e = bridge.slow.k() / 6;
  const Integer easy = (lab::power(p, 3 * e) - 1) * (lab::power(p, e) + 1);
  const Integer& r = bridge.slow.r();
  if (is_alpha) return easy * lab::power_of_relation({2 * z + 1, 6 * z * z + 2 * z}, p * p, r) % r;
  return easy * e * lab::power(p, e - 1) * lab::power_of_relation(bridge.relation(), p, r) % r;
}

}  // namespace

TEST_CASE("on all twelve curves and every kernel, the fast core gives the lab's values") {
  REQUIRE(all_curves().size() == lab_curve_names().size());
  const Kernels& kernels = GENERATE(from_range(all_curves()));
  const Bridge bridge(*kernels[0]);
  const lab::Curve& slow = bridge.slow;
  CAPTURE(bridge.fast.name);
  REQUIRE(number_of(bridge.fast.scalars.order()) == slow.r());
  Seeded random;
  const G1Point p = bridge.random_member(bridge.fast.g1, random);
  const G2Point q = bridge.random_member(bridge.fast.g2, random);
  const Integer factor = random_below(random, slow.r());
  const engines::Scalar scalar = scalar_of(bridge.fast, factor);

  // The lab finds a relation of its own, so its value is another power of the Tate pairing.
  const Integer power =
      bridge.multiple() * lab::power_of_relation(bridge.relation(), slow.p(), slow.r()) *
      lab::inverse_modulo(lab::Pairing(slow, lab::Kind::optimal_ate).power(), slow.r());
  const Element value = value_of(slow, lab::Kind::optimal_ate, bridge.in_g1(p), bridge.in_g2(q))
                            .power(lab::modulo(power, slow.r()));
  CHECK_FALSE(value.is_one());
  const lab::Point p_multiple = slow.times(factor, bridge.in_g1(p));
  const lab::Point q_multiple = slow.times(factor, bridge.in_g2(q));
  const Element value_power = value.power(factor);

  for (const engines::AnyCurve* fast : kernels) {
    CAPTURE(fast->gt.kernel());
    // Eight fill the lanes, and the ninth goes alone.
    const std::size_t count =
        fast->gt.kernel() == "ifma" || fast->gt.kernel() == "plain lanes" ? 9 : 1;
    engines::Pairings pairings;
    while (pairings.ends.size() < count) pairings.add(p, q).end_product();
    const std::vector<GtElement> values = fast->products(pairings);
    for (const auto& each : values) CHECK(bridge.in_gt(each) == value);
    for (const auto& each : fast->gt.multiply(values, {&scalar, 1}))
      CHECK(bridge.in_gt(each) == value_power);
    for (const auto& each : fast->g1.multiply(pairings.g1, {&scalar, 1}))
      CHECK(bridge.in_g1(each) == p_multiple);
    for (const auto& each : fast->g2.multiply(pairings.g2, {&scalar, 1}))
      CHECK(bridge.in_g2(each) == q_multiple);
  }
}

TEST_CASE(
    "the affine and split loops give the default's value, and α and β their power of Weil's") {
  const Variants variants = GENERATE(from_range(all_variants()));
  if (variants.pairings.empty()) return;
  const Bridge bridge(*curve_named(variants.curve).at(0));
  Seeded random;
  const G1Point p = bridge.random_member(bridge.fast.g1, random);
  const G2Point q = bridge.random_member(bridge.fast.g2, random);
  const Element weil = value_of(bridge.slow, lab::Kind::weil, bridge.in_g1(p), bridge.in_g2(q));
  for (const Variants::Pairing& variant : variants.pairings) {
    const Element expected = variant.name.ends_with("Weil")
                                 ? weil.power(weil_power(bridge, variant.name == "alpha Weil"))
                                 : bridge.in_gt(bridge.fast.pair(p, q));
    CHECK_FALSE(expected.is_one());
    if (variant.uses_threads)
      CHECK_THROWS_AS(variant.pair(p, q, on_threads(0)), std::invalid_argument);
    for (const std::size_t threads : {1, 2, 3, 4, 8, 24}) {
      CAPTURE(variants.curve, variant.name, threads);
      CHECK(bridge.in_gt(variant.pair(p, q, on_threads(threads))) == expected);
      if (!variant.uses_threads) break;
    }
  }
}

TEST_CASE("every curve model multiplies as the default does, at the edges too") {
  std::set<std::pair<std::string_view, bool>> seen;
  for (const Variants& variants : all_variants()) {
    const Bridge bridge(*curve_named(variants.curve).at(0));
    const Integer& r = bridge.slow.r();
    Seeded random;
    const auto check = [&](bool in_g1, const auto& group, const auto& model) {
      seen.emplace(model.name, in_g1);
      const auto member = group.add(bridge.random_member(group, random), group.generator());
      for (const Integer& factor :
           lab::Integers{0, 1, 2, 33, r - 1, r / 2, random_below(random, r)}) {
        CAPTURE(variants.curve, model.name, in_g1, factor);
        const engines::Scalar scalar = scalar_of(bridge.fast, factor);
        CHECK(group.are_equal(model.multiply(member, scalar), group.times(member, scalar)));
      }
      CHECK(group.is_identity(model.multiply(group.sum({}), scalar_of(bridge.fast, 5))));
    };
    for (const auto& model : variants.g1_models) check(true, bridge.fast.g1, model);
    for (const auto& model : variants.g2_models) check(false, bridge.fast.g2, model);
  }
  // Bos et al.'s table 2: Weierstrass, Hessian and Jacobi in both groups, and Edwards in G2.
  CHECK(seen.size() == 7);
}

}  // namespace pairgate::test
