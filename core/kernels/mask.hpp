#pragma once

#include "kernels/reveal.hpp"

namespace pairgate::kernels {

// A condition for each lane, which may be secret: so it does not convert to bool.
template <std::size_t Lanes>
class Mask {
 public:
  // Bit i is lane i.
  static constexpr Mask from_bits(Word bits) { return Mask(bits & all); }
  static constexpr Mask only(std::size_t lane) { return from_bits(Word{1} << lane); }

  // For kernels, which use it without branching.
  constexpr Word bits() const { return bits_; }
  // For a condition on a secret that is itself no secret.
  Mask revealed() const { return Mask(kernels::revealed(bits_)); }
  // Leaks the lane's condition.
  constexpr bool holds_vartime(std::size_t lane = 0) const { return ((bits_ >> lane) & 1) != 0; }

  friend constexpr Mask operator&(Mask a, Mask b) { return Mask(a.bits_ & b.bits_); }
  friend constexpr Mask operator|(Mask a, Mask b) { return Mask(a.bits_ | b.bits_); }
  friend constexpr Mask operator^(Mask a, Mask b) { return Mask(a.bits_ ^ b.bits_); }
  friend constexpr Mask operator~(Mask a) { return Mask(a.bits_ ^ all); }

 private:
  static constexpr Word all = (Word{1} << Lanes) - 1;

  explicit constexpr Mask(Word bits) : bits_(bits) {}

  Word bits_;
};

}  // namespace pairgate::kernels
