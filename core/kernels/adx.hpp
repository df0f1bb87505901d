// The adx kernel: the portable kernel's representation, with the arithmetic of adx.S.
#pragma once

#include "kernels/portable.hpp"

namespace pairgate::kernels {

using AdxRoutine = void(Word* out, const Word* a, const Word* b, const Word* modulus) noexcept;

extern "C" {
AdxRoutine pairgate_adx_add_4, pairgate_adx_add_6, pairgate_adx_add_8;
AdxRoutine pairgate_adx_add_loose_4, pairgate_adx_add_loose_6, pairgate_adx_add_loose_8;
AdxRoutine pairgate_adx_subtract_4, pairgate_adx_subtract_6, pairgate_adx_subtract_8;
AdxRoutine pairgate_adx_add_wide_4, pairgate_adx_add_wide_6, pairgate_adx_add_wide_8;
AdxRoutine pairgate_adx_subtract_wide_4, pairgate_adx_subtract_wide_6, pairgate_adx_subtract_wide_8;
AdxRoutine pairgate_adx_remove_wide_4, pairgate_adx_remove_wide_6, pairgate_adx_remove_wide_8;
AdxRoutine pairgate_adx_multiply_4, pairgate_adx_multiply_6, pairgate_adx_multiply_8;
AdxRoutine pairgate_adx_multiply_wide_4, pairgate_adx_multiply_wide_6, pairgate_adx_multiply_wide_8;
AdxRoutine pairgate_adx_reduce_4, pairgate_adx_reduce_6, pairgate_adx_reduce_8;
}

template <class Params>
struct Adx : Portable<Params> {
  using Base = Portable<Params>;
  using Base::n;
  using typename Base::Element;
  using typename Base::Integers;
  using typename Base::Wide;

  static_assert(n == 4 || n == 6 || n == 8, "adx.S has no routines for this many limbs");

  static Integers to_integers(const Element& a) {
    Integers out;
    reduce(out[0], resized<2 * n>(a));
    return out;
  }

  static Mask<1> is_odd(const Element& a) { return Mask<1>::from_bits(to_integers(a)[0][0]); }

  static void add(Element& out, const Element& a, const Element& b) {
    run<pairgate_adx_add_4, pairgate_adx_add_6, pairgate_adx_add_8>(out, a, b);
  }

  static void add_loose(Element& out, const Element& a, const Element& b) {
    run<pairgate_adx_add_loose_4, pairgate_adx_add_loose_6, pairgate_adx_add_loose_8>(out, a, b);
  }

  static void subtract(Element& out, const Element& a, const Element& b) {
    run<pairgate_adx_subtract_4, pairgate_adx_subtract_6, pairgate_adx_subtract_8>(out, a, b);
  }

  static void add_wide(Wide& out, const Wide& a, const Wide& b) {
    run<pairgate_adx_add_wide_4, pairgate_adx_add_wide_6, pairgate_adx_add_wide_8>(out, a, b);
  }

  static void subtract_wide(Wide& out, const Wide& a, const Wide& b) {
    run<pairgate_adx_subtract_wide_4, pairgate_adx_subtract_wide_6, pairgate_adx_subtract_wide_8>(
        out, a, b);
  }

  static void remove_wide(Wide& out, const Wide& a, const Wide& b) {
    run<pairgate_adx_remove_wide_4, pairgate_adx_remove_wide_6, pairgate_adx_remove_wide_8>(out, a,
                                                                                            b);
  }

  static void multiply(Element& out, const Element& a, const Element& b) {
    run<pairgate_adx_multiply_4, pairgate_adx_multiply_6, pairgate_adx_multiply_8>(out, a, b);
  }

  static void multiply_wide(Wide& out, const Element& a, const Element& b) {
    run<pairgate_adx_multiply_wide_4, pairgate_adx_multiply_wide_6, pairgate_adx_multiply_wide_8>(
        out, a, b);
  }

  static void reduce(Element& out, const Wide& t) {
    run<pairgate_adx_reduce_4, pairgate_adx_reduce_6, pairgate_adx_reduce_8>(out, t, t);
  }

  static void square(Element& out, const Element& a) { multiply(out, a, a); }
  static void square_wide(Wide& out, const Element& a) { multiply_wide(out, a, a); }

 private:
  static constexpr Limbs<n + 1> modulus = [] {
    Limbs<n + 1> limbs = resized<n + 1>(Base::M::p);
    limbs[n] = Base::M::negated_inverse;
    return limbs;
  }();

  template <AdxRoutine& For4, AdxRoutine& For6, AdxRoutine& For8, class Out, class In>
  [[gnu::always_inline]] static void run(Out& out, const In& a, const In& b) {
    if constexpr (n == 4) For4(out.data(), a.data(), b.data(), modulus.data());
    if constexpr (n == 6) For6(out.data(), a.data(), b.data(), modulus.data());
    if constexpr (n == 8) For8(out.data(), a.data(), b.data(), modulus.data());
  }
};

}  // namespace pairgate::kernels
