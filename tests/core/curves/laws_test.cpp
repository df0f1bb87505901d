// What holds on all twelve curves.
#include "core/support/curves.hpp"
#include "core/support/numbers.hpp"
#include "support/catch.hpp"
#include "support/hex.hpp"

namespace pairgate::test {
namespace {

using curve::Form;
using curve::PointFault;
using engines::AnyCurve;
using engines::AnyGroup;
using engines::AnyPoints;
using engines::G1Point;
using engines::G2Point;

const AnyCurve& each_curve() {
  const Kernels& kernels = GENERATE(from_range(all_curves()));
  return *kernels.back();
}

template <class Element>
Element by_doubling(const AnyGroup<Element>& group, const Element& base, const mpz_class& factor) {
  Element sum = group.sum({});
  for (std::size_t bit = mpz_sizeinbase(factor.get_mpz_t(), 2); bit-- > 0;) {
    sum = group.add(sum, sum);
    if (mpz_tstbit(factor.get_mpz_t(), bit) != 0) sum = group.add(sum, base);
  }
  return sum;
}

template <class Element>
PointFault fault_of(const AnyGroup<Element>& group, ByteView encoding) {
  return group.decode_vartime({&encoding, 1}, curve::SubgroupCheck::now)[0].fault;
}

template <class Point>
const AnyPoints<Point>& points_of(const AnyCurve& curve) {
  return std::get<const AnyPoints<Point>&>(std::tie(curve.g1, curve.g2));
}

}  // namespace

TEST_CASE("scalars are the integers modulo r") {
  const AnyCurve& curve = each_curve();
  const engines::AnyScalars& scalars = curve.scalars;
  const mpz_class r = number_of(scalars.order());
  const auto number = [&](const engines::Scalar& a) { return number_of(scalars.encode(a)); };
  Seeded random;
  for (const std::size_t size : {0, 1, 23, 24, 25, 48, 200}) {
    const Bytes bytes = random.runs(size);
    const mpz_class a = number_of(bytes) % r;
    const mpz_class b = random_below(random, r);
    const engines::Scalar x = scalars.reduce(bytes);
    CHECK(number(x) == a);
    CHECK(number(scalars.add(x, scalar_of(curve, b))) == (a + b) % r);
    CHECK(number(scalars.multiply(x, scalar_of(curve, b))) == a * b % r);
    CHECK(number(scalars.negate(x)) == (r - a) % r);
    CHECK(number(scalars.multiply(x, scalars.invert(x))) == (a == 0 ? 0 : 1));
  }
  CHECK(scalars.decode(bytes_of_number(r - 1, scalars.size())));
  CHECK_FALSE(scalars.decode(scalars.order()));
  CHECK_FALSE(scalars.decode(Bytes(scalars.size())));
}

TEST_CASE("a split scalar multiplies as the whole one does, in all three groups") {
  const AnyCurve& curve = each_curve();
  const mpz_class r = number_of(curve.scalars.order());
  Seeded random;
  const auto check = [&](const auto* group) {
    CAPTURE(curve.name, group->size());
    CHECK_FALSE(group->is_identity(group->generator()));
    CHECK(group->is_identity(by_doubling(*group, group->generator(), r)));
    // Their sum is 1. A wrong product would spoil that.
    std::vector<engines::Scalar> scalars;
    mpz_class rest = 1;
    for (const mpz_class& factor :
         std::vector<mpz_class>{0, 1, r - 1, r / 2, r / 2 + 1, r / 3, random_below(random, r),
                                random_below(random, r)}) {
      scalars.push_back(scalar_of(curve, factor));
      rest -= factor;
    }
    scalars.push_back(scalar_of(curve, modulo(rest, r)));
    CHECK(group->are_equal(group->sum(group->multiples(scalars)), group->generator()));
  };
  check(&curve.g1);
  check(&curve.g2);
  check(&curve.gt);
}

TEST_CASE("the pairing is bilinear, and 1 on an identity") {
  const AnyCurve& curve = each_curve();
  CAPTURE(curve.name);
  const engines::Scalar a = curve.scalars.random();
  const engines::Scalar b = curve.scalars.random();
  const G1Point p = curve.g1.times(curve.g1.generator(), a);
  const G2Point q = curve.g2.times(curve.g2.generator(), b);
  CHECK(curve.gt.are_equal(curve.pair(p, q),
                           curve.gt.times(curve.gt.generator(), curve.scalars.multiply(a, b))));
  CHECK(curve.pair_alike(curve.g1.times(p, b), curve.g2.generator(), p, q));
  CHECK_FALSE(curve.pair_alike(p, curve.g2.generator(), p, q));
  CHECK(curve.pair_alike(p, curve.g2.sum({}), curve.g1.sum({}), q));
}

TEST_CASE("a product of enough pairs for the affine loop is the product of their pairings") {
  const Kernels& kernels = GENERATE(from_range(all_curves()));
  const AnyCurve& curve = *kernels[0];
  CAPTURE(curve.name);
  engines::Pairings pairings;
  G1Point p = curve.g1.generator();
  G2Point q = curve.g2.generator();
  mpz_class exponent = 0;
  for (int i = 1; i <= 16; ++i) {
    pairings.add(p, q);
    exponent += mpz_class(i) << (i - 1);
    p = curve.g1.add(p, curve.g1.generator());
    q = curve.g2.add(q, q);
  }
  CHECK(curve.gt.are_equal(curve.products(pairings.end_product())[0],
                           curve.gt.times(curve.gt.generator(), scalar_of(curve, exponent))));
}

TEMPLATE_TEST_CASE("a hash is the sum of two maps, of RFC 9380's field elements", "", G1Point,
                   G2Point) {
  const Kernels& kernels = GENERATE(from_range(all_curves()));
  const AnyCurve& first = *kernels[0];
  const AnyPoints<TestType>& group = points_of<TestType>(first);
  // A point and its negative have y and p - y.
  const std::size_t size = first.g1.size();
  const auto y_of = [&](const G1Point& point) {
    return number_of(ByteView(first.g1.encoding(point, Form::uncompressed)).last(size));
  };
  const mpz_class p = y_of(first.g1.generator()) + y_of(first.g1.negate(first.g1.generator()));
  const std::size_t draw =
      (mpz_sizeinbase(p.get_mpz_t(), 2) + (first.security_bits > 128 ? 256 : 128) + 7) / 8;

  const Bytes body = bytes_of("abc");
  const hash::Message message{"tag", {}, body, first.hash_function};
  Bytes uniform(2 * group.format().degree * draw);
  hash::Expander().expand(message, uniform);
  std::array<Bytes, 2> elements;
  for (std::size_t i = 0; i < 2 * group.format().degree; ++i) {
    const Bytes number =
        bytes_of_number(number_of(ByteView(uniform).subspan(i * draw, draw)) % p, size);
    Bytes& element = elements[i / group.format().degree];
    element.insert(element.begin(), number.begin(), number.end());
  }
  const auto halves = group.map_vartime(std::array<ByteView, 2>{elements[0], elements[1]});
  const Bytes expected = group.encoding(group.add(halves[0].value, halves[1].value));
  CHECK(group.sound(expected));
  for (const AnyCurve* curve : kernels) {
    CAPTURE(curve->name, curve->gt.kernel());
    const AnyPoints<TestType>& points = points_of<TestType>(*curve);
    CHECK(points.encode(points.hash(std::vector(9, message)), Form::compressed) ==
          std::vector(9, expected));
  }
}

TEST_CASE("an MSM is the sum of its products, on every kernel") {
  const Kernels& kernels = GENERATE(from_range(all_curves()));
  for (const AnyCurve* curve : kernels) {
    CAPTURE(curve->name, curve->gt.kernel());
    const engines::Scalar a = curve->scalars.random();
    const engines::Scalar b = curve->scalars.random();
    const G1Point p = curve->g1.generator();
    const std::array points{p, p, curve->g1.negate(p), curve->g1.sum({}), p};
    CHECK(curve->g1.are_equal(curve->g1.msm_vartime(points, std::array{a, a, a, b, b}),
                              curve->g1.times(p, curve->scalars.add(a, b))));
  }
}

TEMPLATE_TEST_CASE("a point has one encoding in each form", "", G1Point, G2Point) {
  const AnyCurve& curve = each_curve();
  const AnyPoints<TestType>& group = points_of<TestType>(curve);
  const auto point = group.times(group.generator(), curve.scalars.random());
  for (const Form form : {Form::compressed, Form::uncompressed}) {
    for (const auto& value : {point, group.negate(point), group.sum({})}) {
      const Bytes encoding = group.encoding(value, form);
      CAPTURE(curve.name, to_hex(encoding));
      CHECK(encoding.size() == group.size(form));
      CHECK(group.format().form_of(encoding[0]) == form);
      CHECK(fault_of(group, encoding) == PointFault::none);
      CHECK(group.are_equal(point_of(group, encoding), value));
      CHECK(fault_of(group, ByteView(encoding).subspan(1)) == PointFault::length);
      for (int flags = 0x20; flags < 0x100; flags += 0x20) {
        Bytes other = encoding;
        other[0] ^= static_cast<std::uint8_t>(flags);
        if (fault_of(group, other) == PointFault::none)
          CHECK(group.encoding(point_of(group, other), form) == other);
      }
    }
    Bytes large(group.size(form), 0xff);
    large[0] = (~group.format().flags.all & 0xff) |
               (form == Form::compressed ? group.format().flags.compressed : 0);
    CHECK(fault_of(group, large) == PointFault::unreduced);
  }
  Bytes off = group.encoding(point, Form::uncompressed);
  off.back() ^= 1;
  CHECK(fault_of(group, off) == PointFault::not_on_curve);
}

}  // namespace pairgate::test
