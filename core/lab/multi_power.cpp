#include "lab/multi_power.hpp"

#include <algorithm>
#include <map>

namespace pairgate::lab {
namespace {

bool has_bit(const Integer& a, std::size_t bit) { return mpz_tstbit(a.get_mpz_t(), bit) != 0; }

// Calls action(j, m^(2^j)) for each bit of the longest digit.
template <class Action>
void for_each_square(Element m, const Integers& digits, Action action) {
  const std::size_t bits = bit_length(*std::max_element(digits.begin(), digits.end()));
  for (std::size_t bit = 0; bit < bits; ++bit) {
    if (bit > 0) m = m.squared();
    action(bit, m);
  }
}

// The product of factors[i] to the power p^(step·i).
Element in_powers_of_p(const std::vector<Element>& factors, std::size_t step) {
  Element product = factors.back();
  for (std::size_t i = factors.size() - 1; i-- > 0;) product = product.frobenius(step) * factors[i];
  return product;
}

// By Kato et al.'s count of products and Frobenius maps.
std::size_t cheapest_rows(std::size_t digits, std::size_t bits) {
  const auto cost = [&](std::size_t rows) {
    const std::size_t columns = (digits + rows - 1) / rows;
    const std::size_t sets = (std::size_t{1} << rows) - 1;
    return columns * bits * sets / (sets + 1) + rows * sets / 2 + (columns - 1) * sets;
  };
  std::size_t best = 1;
  for (std::size_t rows = 2; rows <= std::min<std::size_t>(digits, 10); ++rows) {
    if (cost(rows) < cost(best)) best = rows;
  }
  return best;
}

}  // namespace

Element interleaved_power(const Element& m, const Integers& digits) {
  std::vector<Element> powers(digits.size(), m.field().one());
  for_each_square(m, digits, [&](std::size_t bit, const Element& square) {
    for (std::size_t i = 0; i < digits.size(); ++i) {
      if (has_bit(digits[i], bit)) powers[i] *= square;
    }
  });
  return in_powers_of_p(powers, 1);
}

Element kato_power(const Element& m, const Integers& digits) {
  const std::size_t rows = cheapest_rows(digits.size(), bit_length(m.field().p()));
  const std::size_t columns = (digits.size() + rows - 1) / rows;
  // For each set of rows, and each column, the squares that just those rows have there.
  std::vector shared(std::size_t{1} << rows, std::vector(columns, m.field().one()));
  for_each_square(m, digits, [&](std::size_t bit, const Element& square) {
    for (std::size_t column = 0; column < columns; ++column) {
      std::size_t set = 0;
      for (std::size_t i = column; i < digits.size(); i += columns) {
        if (has_bit(digits[i], bit)) set |= std::size_t{1} << (i / columns);
      }
      if (set != 0) shared[set][column] *= square;
    }
  });
  std::vector<Element> whole_rows(rows, m.field().one());
  for (std::size_t set = 1; set < shared.size(); ++set) {
    const Element common = in_powers_of_p(shared[set], 1);
    for (std::size_t row = 0; row < rows; ++row) {
      if ((set >> row) % 2 == 1) whole_rows[row] *= common;
    }
  }
  return in_powers_of_p(whole_rows, columns);
}

Chain::Chain(const Integers& exponents) {
  const auto product = [&](std::size_t a, std::size_t b) {
    steps_.emplace_back(a, b);
    return exponents.size() + steps_.size() - 1;
  };
  std::map<Integer, std::size_t> powers;  // the value that is still to be raised to each
  const auto add = [&](const Integer& exponent, std::size_t value) {
    const auto [entry, is_new] = powers.try_emplace(exponent, value);
    if (!is_new) entry->second = product(entry->second, value);
  };
  for (std::size_t i = 0; i < exponents.size(); ++i) add(exponents[i], i);

  // xᵃ·yᵇ = xᵃ⁻ᵇ·(xy)ᵇ for the two largest, unless halving a gains more.
  while (powers.rbegin()->first > 1) {
    const auto [largest, value] = *powers.rbegin();
    powers.erase(largest);
    if (!powers.empty() && largest <= 2 * powers.rbegin()->first) {
      const Integer next = powers.rbegin()->first;
      add(next, value);
      add(largest - next, value);
    } else {
      if (has_bit(largest, 0)) add(1, value);
      add(largest / 2, product(value, value));
    }
  }
  result_ = powers.begin()->second;
}

std::size_t Chain::cost() const {
  std::size_t total = 0;
  for (const auto& [a, b] : steps_) total += a == b ? 2 : 3;
  return total;
}

Element Chain::apply(std::vector<Element> values) const {
  for (const auto& [a, b] : steps_)
    values.push_back(a == b ? values[a].squared() : values[a] * values[b]);
  return values[result_];
}

}  // namespace pairgate::lab
