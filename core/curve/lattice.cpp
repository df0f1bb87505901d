#include "curve/lattice.hpp"

#include "base/wipe.hpp"

namespace pairgate::curve {
namespace {

// In Z[ζ], lowest coefficient first.
using Cyclotomic = std::vector<Integer>;

Cyclotomic times_zeta(Cyclotomic a) {
  std::rotate(a.begin(), a.end() - 1, a.end());
  a[a.size() / 2] = a[a.size() / 2] + a[0];
  a[0] = -a[0];
  return a;
}

// The sum of aᵢ·b·ζ^(step·i).
Cyclotomic combination(const Cyclotomic& a, Cyclotomic b, std::size_t step) {
  Cyclotomic sum(a.size());
  for (const Integer& factor : a) {
    for (std::size_t j = 0; j < sum.size() && factor != 0; ++j) sum[j] = sum[j] + factor * b[j];
    for (std::size_t j = 0; j < step; ++j) b = times_zeta(std::move(b));
  }
  return sum;
}

// The product of the other conjugates, which is the norm over a. ζ has the order 3·size.
Cyclotomic adjugate(const Cyclotomic& a) {
  Cyclotomic product(a.size());
  product[0] = 1;
  for (std::size_t step = 5; step < 3 * a.size(); step += step % 6 == 5 ? 2 : 4)
    product = combination(a, product, step);
  return product;
}

Lattice::Part twos_complement(const Integer& a) {
  Lattice::Part out = a.magnitude.limbs<std::tuple_size_v<Lattice::Part>>();
  if (a.negative) kernels::subtract_limbs(out, {}, out);
  return out;
}

// Adds a·b to as many limbs as `sum` has.
void add_product(std::span<Word> sum, std::span<const Word> a, std::span<const Word> b) {
  for (std::size_t i = 0; i < std::min(a.size(), sum.size()); ++i) {
    kernels::DoubleWord column = 0;
    for (std::size_t j = 0; i + j < sum.size(); ++j) {
      column = (column >> 64) + kernels::DoubleWord{a[i]} * (j < b.size() ? b[j] : 0) + sum[i + j];
      sum[i + j] = static_cast<Word>(column);
    }
  }
}

}  // namespace

Lattice::Lattice(const Formula& kernel, const Integer& z, const Natural& r, std::size_t dimension)
    : fraction_limbs_(r.bit_length() / 64 + 2) {
  Cyclotomic alpha(dimension);
  for (auto row = kernel.rows.rbegin(); row != kernel.rows.rend(); ++row) {
    for (std::size_t j = 0; j < dimension; ++j)
      alpha[j] = alpha[j] * (z / kernel.divisor) + (*row)[j];
  }
  const Cyclotomic numerators = adjugate(alpha);
  if (combination(alpha, numerators, 1)[0] != Integer(r, false))
    throw std::logic_error("a kernel's norm is not the group's order");

  std::vector<Natural> sums(dimension);
  for (std::size_t i = 0; i < dimension; ++i, alpha = times_zeta(alpha)) {
    Natural rest = numerators[i].magnitude;
    for (std::size_t bit = 64 * fraction_limbs_; bit-- > 0;) {
      rest = rest + rest;
      if (rest < r) continue;
      rest = rest - r;
      inverse_[i].at(bit / 64) |= Word{1} << (bit % 64);
    }
    for (std::size_t j = 0; j < dimension; ++j) {
      rows_[i][j] = twos_complement(numerators[i].negative ? alpha[j] : -alpha[j]);
      sums[j] = sums[j] + alpha[j].magnitude;
    }
  }
  // Each rounding is off by at most 1/2 + 2^-64, so a part is at most a little over half a sum.
  for (const Natural& sum : sums)
    bits_ = std::max(bits_, (sum + Natural::two_to(sum.bit_length() - 16)).bit_length());
}

void Lattice::split(std::span<Part> parts, std::span<const Word> scalar) const {
  std::fill(parts.begin(), parts.end(), Part{});
  std::copy_n(scalar.begin(), std::min(scalar.size(), parts[0].size()), parts[0].begin());
  for (std::size_t i = 0; i < parts.size(); ++i) {
    Wiped<Limbs<2 * most_scalar_limbs + 1>> whole;
    const auto product = std::span(whole.value).first(fraction_limbs_ + scalar.size());
    product[fraction_limbs_ - 1] = Word{1} << 63;
    add_product(product, scalar, inverse_[i]);
    for (std::size_t j = 0; j < parts.size(); ++j)
      add_product(parts[j], product.subspan(fraction_limbs_), rows_[i][j]);
  }
}

}  // namespace pairgate::curve
