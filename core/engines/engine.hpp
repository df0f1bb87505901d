// The boundary between the schemes and the arithmetic.
//
// The templates below this are compiled once for each curve and kernel, behind these interfaces.
// Operations take spans, so that a kernel with lanes can fill them. Values cross in their stored
// form, which is the same for every kernel. An engine has no state, and threads may share it.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "curve/bls12_381.hpp"
#include "curve/encoding.hpp"
#include "curve/msm.hpp"
#include "hash/expand.hpp"
#include "pairing/final_exponentiation.hpp"

namespace pairgate::engines {

// Consecutive runs of a list. Run i ends at ends[i], and the next begins there.
using Ends = std::span<const std::size_t>;

template <class G>
class GroupEngine {
 public:
  using Point = curve::Point<G>;
  using Points = std::span<const Point>;
  using Scalar = curve::Scalar<typename G::Params>;

  // With every check: length, flags, range, curve and subgroup. The time shows each point's form,
  // its fault, and whether it is the identity.
  WipedVector<curve::Decoded<G>> decode_vartime(std::span<const curve::ByteView> encodings) const {
    return decode_vartime(encodings, curve::SubgroupCheck::now);
  }
  virtual WipedVector<curve::Decoded<G>> decode_vartime(std::span<const curve::ByteView> encodings,
                                                        curve::SubgroupCheck subgroup) const = 0;
  // The same for public points, and quicker for many. It takes a fresh random weight for each, and
  // misses a point outside the subgroup for at most one value of its weight.
  virtual WipedVector<curve::Decoded<G>> decode_many_vartime(
      std::span<const curve::ByteView> encodings, std::span<const curve::Weight> weights) const = 0;
  virtual std::vector<std::vector<std::uint8_t>> encode(Points points, curve::Form form) const = 0;

  // clear_cofactor() of these is RFC 9380's hash_to_curve.
  virtual std::vector<Point> hash_uncleared(std::span<const hash::Message> messages) const = 0;
  virtual std::vector<Point> map_uncleared(std::span<const typename G::Field> elements) const = 0;
  virtual std::vector<Point> clear_cofactor(Points points) const = 0;

  // scalars[i]·members[i], in constant time. A single scalar serves all the points. Until they
  // are encoded, the products' coordinates tell something about the scalars.
  virtual WipedVector<Point> multiply(Points members, std::span<const Scalar> scalars) const = 0;

  // The rest take any points on the curve.
  virtual Point sum(Points points) const = 0;
  virtual Point join(const curve::Windows<G>& windows) const = 0;
  // Leaks the scalars.
  virtual Point msm_vartime(Points points, std::span<const Scalar> scalars) const = 0;
  // The sum of weights[i]·points[i] over each run. Leaks the weights.
  virtual std::vector<Point> weighted_sums_vartime(Points points,
                                                   std::span<const curve::Weight> weights,
                                                   Ends ends) const = 0;

 protected:
  ~GroupEngine() = default;
};

template <class Params>
class PairingEngine {
 public:
  using F = field::Stored<Params>;
  using Gt = pairing::Gt<F>;
  using Lines = pairing::Lines<F>;
  using Miller = pairing::MillerValue<F>;

  // Members of G1 and G2, either of which may be the identity.
  struct Pair {
    curve::Point<curve::G1<F>> p;
    curve::Point<curve::G2<F>> q;
    const Lines* lines = nullptr;  // prepare(q), if the caller has it
  };

  // For a member other than the identity.
  virtual Lines prepare(const curve::Point<curve::G2<F>>& q) const = 0;
  // The product of the pairings in each run. The time shows only which points are the identity.
  WipedVector<Gt> products(std::span<const Pair> pairs, Ends ends) const {
    return finish(miller_products(pairs, ends));
  }

  // The same in steps: Miller loops, products of their values, and final exponentiations.
  virtual WipedVector<Miller> miller_products(std::span<const Pair> pairs, Ends ends) const = 0;
  virtual Miller join(const Miller& a, const Miller& b) const = 0;
  virtual WipedVector<Gt> finish(std::span<const Miller> values) const = 0;

  Gt multiply(const Gt& a, const Gt& b) const { return {join({a.value}, {b.value}).value}; }
  // For any element of the field.
  virtual bool is_member_vartime(const Gt& a) const = 0;
  // bases[i]^exponents[i], in constant time.
  virtual WipedVector<Gt> power(std::span<const Gt> bases,
                                std::span<const curve::Scalar<Params>> exponents) const = 0;

 protected:
  ~PairingEngine() = default;
};

template <class Params>
struct EngineOn {
  using G1 = curve::G1<field::Stored<Params>>;
  using G2 = curve::G2<field::Stored<Params>>;

  std::string_view kernel;
  const GroupEngine<G1>& g1;
  const GroupEngine<G2>& g2;
  const PairingEngine<Params>& pairing;

  template <class G>
  const GroupEngine<G>& group() const {
    if constexpr (std::is_same_v<G, G1>) {
      return g1;
    } else {
      return g2;
    }
  }
};

template <class G>
using EngineOf = EngineOn<typename G::Params>;
template <class G>
using PairingOf = PairingEngine<typename G::Params>;

// A served curve's engine for kernels::chosen(). It throws as that does.
template <class Params = curve::Bls12_381>
const EngineOn<Params>& engine();

// Call the last two only where the CPU supports them. Library curves lack the last, and above eight
// limbs both.
template <class Params = curve::Bls12_381>
const EngineOn<Params>& portable_engine();
template <class Params = curve::Bls12_381>
const EngineOn<Params>& adx_engine();
template <class Params = curve::Bls12_381>
const EngineOn<Params>& ifma_engine();

}  // namespace pairgate::engines
