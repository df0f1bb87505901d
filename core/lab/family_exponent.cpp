#include "lab/family_exponent.hpp"

#include <span>
#include <tuple>

#include "lab/error.hpp"
#include "lab/lattice.hpp"
#include "lab/multi_power.hpp"

namespace pairgate::lab {
namespace {

// Where k is even, it is a Frobenius map.
Element cyclotomic_inverse(const Element& f) {
  const std::size_t k = f.field().degree();
  return k % 2 == 0 ? f.frobenius(k / 2) : f.inverse();
}

Element cyclotomic_power(const Element& f, const Integer& exponent) {
  const Element inverse = cyclotomic_inverse(f);
  Element result = f.field().one();
  for (const int digit : signed_digits(abs(exponent))) {
    result = result.squared();
    if (digit != 0) result *= digit == sgn(exponent) ? f : inverse;
  }
  return result;
}

// d(z) in base p(z), lowest first, by long division of Φ_k(p) by r.
std::vector<Polynomial> digits_of_hard_part(const Family& family) {
  const Polynomial cyclotomic = Polynomial::cyclotomic(family.k);
  std::vector<Polynomial> digits(cyclotomic.degree());
  Polynomial rest = 1;
  for (std::size_t i = digits.size(); i-- > 0;) {
    std::tie(digits[i], rest) =
        (rest * family.p + Polynomial({cyclotomic.coefficient(i)})).divided_by(family.r);
  }
  return digits;
}

void multiply_by_z(std::vector<Polynomial>& digits, const Polynomial& p) {
  Polynomial carry;
  for (Polynomial& digit : digits)
    std::tie(carry, digit) = (digit * Polynomial::monomial(1) + carry).divided_by(p);
}

// All the digits' coefficients in one row, times their common denominator.
Integers whole_row(const std::vector<Polynomial>& digits, const Family& family) {
  Integer denominator = 1;
  for (const Polynomial& digit : digits) {
    for (const Rational& each : digit.coefficients())
      denominator = lcm(denominator, each.get_den());
  }
  Integers row;
  for (const Polynomial& digit : digits) {
    for (std::size_t j = 0; j < family.p.degree(); ++j)
      row.emplace_back(digit.coefficient(j) * denominator);
  }
  return row;
}

Integers primitive(Integers row) {
  Integer divisor;
  for (const Integer& entry : row) divisor = gcd(divisor, entry);
  for (Integer& entry : row) entry /= divisor;
  return row;
}

// Visits the start plus or minus each choice of up to so many of the rows.
template <class Action>
void for_each_combination(std::span<const Integers> rows, const Integers& start, int terms,
                          const Action& action) {
  for (std::size_t i = 0; terms > 0 && i < rows.size(); ++i) {
    for (const int sign : {1, -1}) {
      Integers sum = start;
      for (std::size_t n = 0; n < sum.size(); ++n) sum[n] += sign * rows[i][n];
      action(sum);
      for_each_combination(rows.subspan(i + 1), sum, terms - 1, action);
    }
  }
}

// Σ cᵢⱼ·zʲ·pⁱ
class Exponent {
 public:
  Exponent(const Origin& origin, const Integers& row) : origin_(&origin), chain_(sizes_in(row)) {
    const std::size_t width = std::max<std::size_t>(origin.family.p.degree(), 1);
    for (std::size_t n = 0; n < row.size(); ++n) {
      if (row[n] == 0) continue;
      terms_.push_back({n / width, n % width, row[n]});
      powers_of_z_ = std::max(powers_of_z_, n % width);
    }
  }

  std::size_t cost() const {
    const Integer& z = origin_->seed;
    return chain_.cost() + powers_of_z_ * (2 * bit_length(z) + 3 * weight(z));
  }

  // Of d, or 0 if this is no multiple of it, or one that makes every value 1.
  Integer multiple() const {
    Integer value;
    for (const Term& term : terms_)
      value += term.factor * power(origin_->seed, term.of_z) * power(origin_->p, term.of_p);
    const Integer d = Polynomial::cyclotomic(origin_->family.k)(origin_->p).get_num() / origin_->r;
    return divides(d, value) ? nearest_residue(value / d, origin_->r) : Integer();
  }

  HardPart hard_part() const {
    return {multiple(), [z = origin_->seed, count = powers_of_z_, terms = terms_,
                         chain = chain_](const Element& f) {
              std::vector<Element> powers{f};
              while (powers.size() <= count) powers.push_back(cyclotomic_power(powers.back(), z));
              std::vector<std::optional<Element>> inverses(powers.size());
              std::vector<Element> bases;
              for (const Term& term : terms) {
                std::optional<Element>& inverse = inverses[term.of_z];
                if (term.factor < 0 && !inverse) inverse = cyclotomic_inverse(powers[term.of_z]);
                const Element& base = term.factor < 0 && inverse ? *inverse : powers[term.of_z];
                bases.push_back(base.frobenius(term.of_p));
              }
              return chain.apply(std::move(bases));
            }};
  }

 private:
  struct Term {
    std::size_t of_p, of_z;
    Integer factor;
  };

  static Integers sizes_in(const Integers& row) {
    Integers sizes;
    for (const Integer& entry : row) {
      if (entry != 0) sizes.emplace_back(abs(entry));
    }
    return sizes;
  }

  const Origin* origin_;
  Chain chain_;
  std::vector<Term> terms_;
  std::size_t powers_of_z_ = 0;
};

// §5.2.1
Element bn_sequence(const Element& f, const Integer& z) {
  const Element f2z = cyclotomic_power(f, z).squared();
  const Element f6z = f2z.squared() * f2z;
  const Element f6zz = cyclotomic_power(f6z, z);
  const Element a = cyclotomic_power(f6zz.squared(), z) * f6zz * f6z;
  const Element b = a * cyclotomic_inverse(f2z);
  return a * f6zz * f * b.frobenius() * a.frobenius(2) * (b * cyclotomic_inverse(f)).frobenius(3);
}

// §5.2.2
Element freeman_sequence(const Element& f, const Integer& z) {
  const Element fz = cyclotomic_power(f, z);
  const Element f2z = fz.squared();
  const Element f5zz = cyclotomic_power(f2z.squared() * fz, z);
  const Element a = cyclotomic_power(f5zz, z) * f2z;
  const Element b = a * f5zz;
  const Element c = f2z * f;
  const Element d = b * fz * f;
  return cyclotomic_inverse(a) * f * cyclotomic_inverse(b * c).frobenius() * d.frobenius(2) *
         (c * d).frobenius(3);
}

}  // namespace

HardPart scott_hard_part(const Origin& origin) {
  const Exponent exponent(origin, whole_row(digits_of_hard_part(origin.family), origin.family));
  return exponent.hard_part();
}

HardPart lattice_hard_part(const Origin& origin) {
  const Integer& z = origin.seed;
  // The thesis shares more products between the digits than a chain can, in these two families.
  if (origin.family.name == "bn")
    return {2 * z * (6 * z * z + 3 * z + 1), [z](const Element& f) { return bn_sequence(f, z); }};
  if (origin.family.name == "freeman") {
    return {5 * z * z * z + 5 * z * z + 3 * z + 1,
            [z](const Element& f) { return freeman_sequence(f, z); }};
  }

  std::vector<Polynomial> digits = digits_of_hard_part(origin.family);
  Exponent best(origin, whole_row(digits, origin.family));
  std::vector<Integers> rows;
  while (rows.size() < origin.family.r.degree()) {
    if (!rows.empty()) multiply_by_z(digits, origin.family.p);
    rows.push_back(primitive(whole_row(digits, origin.family)));
  }
  const auto consider = [&](const Integers& row) {
    Exponent candidate(origin, row);
    if (candidate.cost() < best.cost() && candidate.multiple() != 0) best = std::move(candidate);
  };
  const std::vector<Integers> basis = reduced_basis(std::move(rows));
  // There would be thousands of longer combinations in a large lattice.
  for_each_combination(basis, Integers(basis[0].size()), basis.size() <= 8 ? 3 : 1, consider);
  return best.hard_part();
}

HardPart devegili_hard_part(const Origin& origin) {
  require(origin.family.name == "bn", not_applicable,
          "Devegili et al.'s exponentiation is for BN curves only");
  // Their x is -z.
  return {1, [z = origin.seed](const Element& f) {
            const Element a = cyclotomic_power(f, -6 * z - 5);
            const Element b = a.frobenius() * a;
            const Element fp = f.frobenius();
            return f.frobenius(3) *
                   cyclotomic_power(b * fp.squared() * f.frobenius(2), 6 * z * z + 1) * b *
                   (fp * f).power(9) * a * f.power(4);
          }};
}

}  // namespace pairgate::lab
