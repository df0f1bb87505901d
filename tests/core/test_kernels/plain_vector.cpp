#include "test_kernels/plain_vector.hpp"

#include <numeric>

namespace pairgate::kernels {
namespace {

constexpr std::size_t lanes = PlainVector::lanes;
constexpr Word low_52 = (Word{1} << 52) - 1;

template <class WordAt>
PlainVector each_lane(WordAt word_at) {
  PlainVector out;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < lanes; ++i) out.words[i] = word_at(i);
  return out;
}

template <class BitAt>
Mask<lanes> each_bit(BitAt bit_at) {
  Word bits = 0;
  for (std::size_t i = 0; i < lanes; ++i) bits |= bit_at(i) << i;
  return Mask<lanes>::from_bits(bits);
}

Word spread_lane(Mask<lanes> mask, std::size_t i) { return spread_bit((mask.bits() >> i) & 1); }

}  // namespace

PlainVector PlainVector::splat(Word word) {
  return each_lane([&](std::size_t) { return word; });
}

PlainVector PlainVector::operator+(const PlainVector& b) const {
  return each_lane([&](std::size_t i) { return words[i] + b.words[i]; });
}

PlainVector PlainVector::operator-(const PlainVector& b) const {
  return each_lane([&](std::size_t i) { return words[i] - b.words[i]; });
}

PlainVector PlainVector::operator&(const PlainVector& b) const {
  return each_lane([&](std::size_t i) { return words[i] & b.words[i]; });
}

PlainVector PlainVector::carry() const {
  return each_lane(
      [&](std::size_t i) { return static_cast<Word>(static_cast<std::int64_t>(words[i]) >> 52); });
}

PlainVector PlainVector::shifted_down(int bits) const {
  return each_lane([&](std::size_t i) { return words[i] >> bits; });
}

PlainVector PlainVector::total() const {
  return splat(std::accumulate(words.begin(), words.end(), Word{0}));
}

Mask<lanes> PlainVector::is_negative() const {
  return each_bit([&](std::size_t i) { return words[i] >> 63; });
}

Mask<lanes> PlainVector::equal(const PlainVector& a, const PlainVector& b) {
  return each_bit([&](std::size_t i) { return is_zero_bit(a.words[i] ^ b.words[i]); });
}

PlainVector PlainVector::select(Mask<lanes> mask, const PlainVector& if_set,
                                const PlainVector& otherwise) {
  return each_lane([&](std::size_t i) {
    return otherwise.words[i] ^ ((otherwise.words[i] ^ if_set.words[i]) & spread_lane(mask, i));
  });
}

PlainVector PlainVector::minimum(const PlainVector& a, const PlainVector& b) {
  return each_lane([&](std::size_t i) {
    const auto is_less = static_cast<Word>((DoubleWord{a.words[i]} - b.words[i]) >> 127);
    return b.words[i] ^ ((a.words[i] ^ b.words[i]) & spread_bit(is_less));
  });
}

PlainVector PlainVector::subtract_if(Mask<lanes> mask, const PlainVector& a, const PlainVector& b) {
  return each_lane([&](std::size_t i) { return a.words[i] - (b.words[i] & spread_lane(mask, i)); });
}

PlainVector PlainVector::add_low_product(const PlainVector& sum, const PlainVector& a,
                                         const PlainVector& b) {
  ++multiplications;
  return each_lane(
      [&](std::size_t i) { return sum.words[i] + ((a.words[i] * b.words[i]) & low_52); });
}

PlainVector PlainVector::add_high_product(const PlainVector& sum, const PlainVector& a,
                                          const PlainVector& b) {
  ++multiplications;
  return each_lane([&](std::size_t i) {
    const DoubleWord product = DoubleWord{a.words[i] & low_52} * (b.words[i] & low_52);
    return sum.words[i] + static_cast<Word>(product >> 52);
  });
}

}  // namespace pairgate::kernels
