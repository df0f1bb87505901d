#include "core/support/points.hpp"

namespace pairgate::test {

using bls12_381::Curve;
using F = field::Stored<Curve>;

template <class G>
auto Points<G>::generator() -> Point {
  return Point::from(G::generator());
}

template <class G>
auto Points<G>::times(const Point& point, const mpz_class& factor) -> Point {
  const mpz_class magnitude = abs(factor);
  Point sum = Point::identity();
  for (std::size_t bit = mpz_sizeinbase(magnitude.get_mpz_t(), 2); bit-- > 0;) {
    sum = sum + sum;
    if (mpz_tstbit(magnitude.get_mpz_t(), bit) != 0) sum = sum + point;
  }
  return factor < 0 ? -sum : sum;
}

template <class G>
auto Points<G>::random_member(Seeded& random) -> Point {
  return times(generator(), 1 + random_below(random, to_mpz(Curve::r) - 1));
}

template <class G>
auto Points<G>::random_on_curve(Seeded& random) -> Point {
  using Field = typename G::Field;
  while (true) {
    field::Coefficients<F, Field> coefficients;
    for (F& coefficient : coefficients) {
      coefficient = F::from_integer(to_limbs<F::Integer>(random_below(random, to_mpz(Curve::p))));
    }
    const auto x = std::bit_cast<Field>(coefficients);
    const auto root = tower::square_root(curve::y_squared_at<G>(x));
    if (root.exists.holds_vartime()) return {x, root.value, Field::one()};
  }
}

template <class G>
mpz_class Points<G>::cofactor() {
  const mpz_class z = seed_of<Curve>();
  if (std::is_same_v<G, bls12_381::G1>) return (z - 1) * (z - 1) / 3;
  mpz_class sum = 0;
  for (const int coefficient : {1, -4, 5, 0, -4, 6, -4, -4, 13}) sum = sum * z + coefficient;
  return sum / 9;
}

template <class G>
std::vector<unsigned long> Points<G>::small_orders() {
  if (std::is_same_v<G, bls12_381::G1>) return {3, 11, 10177, 859267, 52437899};
  return {13, 23, 2713, 11953, 262069};
}

template <class G>
auto Points<G>::of_order(Seeded& random, unsigned long prime) -> Point {
  mpz_class rest = cofactor() * to_mpz(Curve::r);
  if (rest % prime != 0) throw std::invalid_argument("the curve has no point of that order");
  while (rest % prime == 0) rest /= prime;
  while (true) {
    const Point point = times(random_on_curve(random), rest);
    if (point.is_identity().holds_vartime()) continue;
    if (!times(point, prime).is_identity().holds_vartime()) throw std::logic_error("wrong order");
    return point;
  }
}

template <class G>
bool Points<G>::same(const Point& a, const Point& b) {
  return a.equals(b).holds_vartime();
}

template <class G>
Bytes Points<G>::encoded(const Point& point, curve::Form form) {
  return engines::portable_engine().group<G>().encode({&point, 1}, form)[0];
}

template <class G>
auto Points<G>::decoded(ByteView bytes) -> Point {
  const auto result = engines::portable_engine().group<G>().decode_vartime({&bytes, 1})[0];
  if (result.fault != curve::PointFault::none) throw std::invalid_argument("not a member");
  return result.point;
}

template struct Points<bls12_381::G1>;
template struct Points<bls12_381::G2>;

bool same(const bls12_381::Gt& a, const bls12_381::Gt& b) {
  return field::equal(a.value, b.value).holds_vartime();
}

}  // namespace pairgate::test
