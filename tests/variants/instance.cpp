// Compiled once for each curve and kernel that CMakeLists.txt lists.
#include PAIRGATE_CURVE_FILE
#include "curve/models/hessian.hpp"
#include "curve/models/multiply.hpp"
#include "engines/any_curve_on.hpp"
#include "kernels/adx.hpp"
#include "pairing/affine.hpp"
#include "variants/models/edwards.hpp"
#include "variants/models/jacobi_quartic.hpp"
#include "variants/variants.hpp"
#include "variants/weil.hpp"
#ifdef __AVX512IFMA__
#include "kernels/ifma_vector.hpp"
#include "kernels/lanes.hpp"
#include "kernels/residues.hpp"
#endif

namespace pairgate::test {
namespace {

using Params = curve::PAIRGATE_CURVE;
using S = field::Stored<Params>;
using engines::from_value;

using pairing::Executor;
using pairing::Squaring;

template <class G>
using PointIn = engines::ValueFor<curve::Point<typename G::Stored>>;

template <class G>
curve::Affine<G> affine_of(const PointIn<G>& value) {
  const auto point = from_value<curve::Point<typename G::Stored>>(value);
  return field::broadcast<curve::Affine<G>>(curve::Affine<typename G::Stored>{point.x, point.y});
}

// Pair::operator() takes the two affine points and the executor.
template <class F, class Pair>
Variants::Pairing pairing_by(std::string_view name, bool uses_threads, Pair /*pair*/) {
  return {name, uses_threads,
          [](const engines::G1Point& p, const engines::G2Point& q, const Executor& executor) {
            const pairing::Gt<F> value =
                Pair()(affine_of<curve::G1<F>>(p), affine_of<curve::G2<F>>(q), executor);
            return engines::as_value(field::scatter<pairing::Gt<S>>(value)[0]);
          }};
}

template <class F>
std::vector<Variants::Pairing> pairings() {
  using Input = pairing::MillerInput<F>;
  const auto usual = [](const auto& p, const auto& q, const Executor& /*unused*/) {
    return pairing::final_exponentiation(pairing::miller_loop<F>(std::array{Input{p, q}}));
  };
  const auto affine = [](const auto& p, const auto& q, const Executor& /*unused*/) {
    return pairing::final_exponentiation(pairing::affine_miller_loop<F>(std::array{Input{p, q}}));
  };
  const auto split = [](const auto&... all) { return split_pairing(all..., Squaring::at_once); };
  const auto delayed = [](const auto&... all) { return split_pairing(all..., Squaring::delayed); };
  std::vector all{pairing_by<F>("default", false, usual), pairing_by<F>("split", true, split),
                  pairing_by<F>("split, delayed", true, delayed),
                  pairing_by<F>("beta Weil", true,
                                [](const auto&... each) { return pairing::beta_weil(each...); })};
  if constexpr (std::is_same_v<typename F::Params::Family, curve::Bn>) {
    all.push_back(pairing_by<F>("alpha Weil", true,
                                [](const auto&... each) { return pairing::alpha_weil(each...); }));
  }
  if constexpr (!field::ReducesTogether<F>) all.push_back(pairing_by<F>("affine", false, affine));
  return all;
}

template <class G, class Model>
PointIn<G> multiply(const PointIn<G>& member, const engines::Scalar& scalar) {
  using Stored = curve::Point<typename G::Stored>;
  const auto base = field::broadcast<curve::Point<G>>(from_value<Stored>(member));
  std::array<curve::Scalar<Params>, Model::Prime::lanes> scalars;
  scalars.fill(from_value<curve::Scalar<Params>>(scalar));
  const auto scalar_at = [&](std::size_t lane) -> const auto& { return scalars[lane]; };
  if constexpr (std::is_same_v<Model, curve::Point<G>>) {
    return engines::as_value(field::scatter<Stored>(curve::multiply_member(base, scalar_at))[0]);
  } else {
    return engines::as_value(field::scatter<Stored>(curve::multiply_in<Model>(base, scalar_at))[0]);
  }
}

template <class G>
void add_models(std::vector<Variants::Model<PointIn<G>>>& models) {
  if constexpr (curve::HasHessian<G> || curve::HasOrderTwo<G>)
    models.push_back({"Weierstrass", multiply<G, curve::Point<G>>});
  if constexpr (curve::HasHessian<G>) models.push_back({"Hessian", multiply<G, curve::Hessian<G>>});
  if constexpr (curve::HasOrderTwo<G>)
    models.push_back({"Jacobi quartic", multiply<G, curve::JacobiQuartic<G>>});
  if constexpr (curve::HasEdwards<G>)
    models.push_back({"twisted Edwards", multiply<G, curve::Edwards<G>>});
}

template <class F>
void miller_loop(std::size_t pairs, bool is_affine) {
  const std::vector inputs(
      pairs, pairing::MillerInput<F>{curve::G1<F>::generator(), curve::G2<F>::generator()});
  (is_affine ? pairing::affine_miller_loop<F> : pairing::miller_loop<F>)(inputs);
}

template <class F>
Variants variants_on(std::string_view kernel) {
  Variants all{Params::name, kernel, {}, {}, {}, nullptr};
  if constexpr (F::lanes == 1 && PAIRGATE_WITH_PAIRINGS) all.pairings = pairings<F>();
  if constexpr (!field::ReducesTogether<F> && PAIRGATE_WITH_PAIRINGS)
    all.miller_loop = miller_loop<F>;
  add_models<curve::G1<F>>(all.g1_models);
  add_models<curve::G2<F>>(all.g2_models);
  return all;
}

#ifdef __AVX512IFMA__
template <class P>
using Lanes = kernels::Lanes<P, kernels::IfmaVector>;
template <class P>
using Residues = kernels::Residues<P, kernels::IfmaVector>;
#endif
template <class P>
using Adx = kernels::Adx<P>;
template <class P>
using Portable = kernels::Portable<P>;

}  // namespace

extern "C" void PAIRGATE_ENTRY(std::vector<Variants>& all) {
  all.push_back(variants_on<field::Fp<PAIRGATE_KERNEL<Params>>>(PAIRGATE_KERNEL_NAME));
}

}  // namespace pairgate::test
