// Fixed-width integers, least significant limb first. Everything here is constant-time.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

namespace pairgate::kernels {

using Word = std::uint64_t;
using DoubleWord = unsigned __int128;

template <std::size_t N>
using Limbs = std::array<Word, N>;

constexpr std::size_t divide_up(std::size_t a, std::size_t b) { return (a + b - 1) / b; }

// All ones if `bit` is 1, else zero. The barrier stops the compiler from making a branch of it.
constexpr Word spread_bit(Word bit) {
  Word mask = 0 - bit;
  if (!std::is_constant_evaluated()) asm("" : "+r"(mask));
  return mask;
}

constexpr Word is_zero_bit(Word word) { return (~word & (word - 1)) >> 63; }

template <std::size_t N>
constexpr Word is_zero_bit(const Limbs<N>& a) {
  Word any = 0;
  for (const Word limb : a) any |= limb;
  return is_zero_bit(any);
}

// Returns the carry.
template <std::size_t N>
constexpr Word add_limbs(Limbs<N>& out, const Limbs<N>& a, const Limbs<N>& b) {
  Word carry = 0;
#pragma GCC unroll 32
  for (std::size_t i = 0; i < N; ++i) {
    const Word partial = a[i] + b[i];
    const auto overflow = static_cast<Word>(partial < b[i]);
    out[i] = partial + carry;
    carry = overflow | static_cast<Word>(out[i] < partial);
  }
  return carry;
}

// Returns the borrow.
template <std::size_t N>
constexpr Word subtract_limbs(Limbs<N>& out, const Limbs<N>& a, const Limbs<N>& b) {
  Word borrow = 0;
#pragma GCC unroll 32
  for (std::size_t i = 0; i < N; ++i) {
    const Word partial = a[i] - b[i];
    const auto underflow = static_cast<Word>(a[i] < b[i]);
    out[i] = partial - borrow;
    borrow = underflow | static_cast<Word>(partial < borrow);
  }
  return borrow;
}

template <std::size_t N>
constexpr Word is_less_bit(const Limbs<N>& a, const Limbs<N>& b) {
  Limbs<N> difference{};
  return subtract_limbs(difference, a, b);
}

template <std::size_t N>
constexpr void assign_limbs_if(Word bit, Limbs<N>& out, const Limbs<N>& source) {
  const Word mask = spread_bit(bit);
#pragma GCC unroll 32
  for (std::size_t i = 0; i < N; ++i) out[i] ^= (out[i] ^ source[i]) & mask;
}

// Subtracts `modulus` unless `a` is below it. Returns 1 if it did.
template <std::size_t N>
constexpr Word reduce_once(Limbs<N>& a, const Limbs<N>& modulus) {
  Limbs<N> difference{};
  const Word fits = subtract_limbs(difference, a, modulus) ^ 1;
  assign_limbs_if(fits, a, difference);
  return fits;
}

// The low M limbs, or all of them with zeros above.
template <std::size_t M, std::size_t N>
constexpr Limbs<M> resized(const Limbs<N>& a) {
  Limbs<M> out{};
  for (std::size_t i = 0; i < std::min(M, N); ++i) out[i] = a[i];
  return out;
}

// The same number in digits of To bits instead of From bits, cut or padded to M digits.
template <std::size_t From, std::size_t To, std::size_t M, std::size_t N>
constexpr Limbs<M> repacked(const Limbs<N>& digits) {
  Limbs<M> out{};
#pragma GCC unroll 32
  for (std::size_t i = 0; i < M; ++i) {
    const std::size_t first = i * To / From;
    const std::size_t skipped = i * To % From;
    Word bits = first < N ? digits[first] >> skipped : 0;
    const std::size_t held = From - skipped;
    if (held < To && first + 1 < N) bits |= digits[first + 1] << held;
    if (held + From < To && first + 2 < N) bits |= digits[first + 2] << (held + From);
    out[i] = bits & (~Word{0} >> (64 - To));
  }
  return out;
}

// At most 8N bytes.
template <std::size_t N>
constexpr Limbs<N> from_big_endian(std::span<const std::uint8_t> bytes) {
  Limbs<N> out{};
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    out[i / 8] |= Word{bytes[bytes.size() - 1 - i]} << (8 * (i % 8));
  }
  return out;
}

template <std::size_t N>
constexpr void to_big_endian(std::span<std::uint8_t> bytes, const Limbs<N>& a) {
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    bytes[bytes.size() - 1 - i] = static_cast<std::uint8_t>(a[i / 8] >> (8 * (i % 8)));
  }
}

}  // namespace pairgate::kernels
