// PairingEngine over one kernel's field F.
//
// Each product is cut into strands. A strand is one Miller loop over several pairs, and fills one
// lane. So a single long product and many short ones both keep the lanes busy. A point may be an
// identity key, so whatever derives from one is wiped.
#pragma once

#include <algorithm>

#include "engines/engine.hpp"
#include "engines/packs.hpp"
#include "pairing/affine.hpp"

namespace pairgate::engines {

// What a vector kernel needs from a scalar one, beyond the interface.
template <class Params>
class PairingSteps : public PairingEngine<Params> {
 public:
  using Stored = field::Stored<Params>;
  using Input = pairing::MillerInput<Stored>;
  using typename PairingEngine<Params>::Miller;
  using typename PairingEngine<Params>::Pair;

  virtual WipedVector<Input> to_inputs(std::span<const Pair> pairs) const = 0;
  // No strand is longer than one before it.
  virtual WipedVector<Miller> miller_loops(
      std::span<const std::span<const Input>> strands) const = 0;

 protected:
  ~PairingSteps() = default;
};

template <class F>
class KernelPairingEngine final : public PairingSteps<typename F::Params> {
 public:
  using Steps = PairingSteps<typename F::Params>;
  using typename Steps::Gt;
  using typename Steps::Input;
  using typename Steps::Lines;
  using typename Steps::Miller;
  using typename Steps::Pair;
  using typename Steps::Stored;
  using Strand = std::span<const Input>;

  // A vector kernel passes to `scalar` what would not fill its lanes, or repay a change of form.
  // Others pass null.
  explicit KernelPairingEngine(const Steps* scalar) : scalar_(scalar) {}

  Lines prepare(const curve::Point<curve::G2<Stored>>& q) const override {
    if constexpr (!field::has_stored_form<F>) {
      return scalar_->prepare(q);
    } else {
      const std::array working{field::broadcast<curve::Point<curve::G2<F>>>(q)};
      Lines lines;
      for (const auto& line :
           pairing::prepare_lines<F>(curve::to_affine<curve::G2<F>>(working)[0])) {
        lines.push_back(field::scatter<pairing::Line<Stored>>(line)[0]);
      }
      return lines;
    }
  }

  WipedVector<Miller> miller_products(std::span<const Pair> pairs, Ends ends) const override {
    if (F::lanes > 1 && pairs.size() <= longest_scalar_run)
      return scalar_->miller_products(pairs, ends);

    WipedVector<Pair> kept;
    std::vector<std::size_t> kept_ends;
    std::size_t next = 0;
    for (const std::size_t end : ends) {
      for (; next < end; ++next) {
        const auto trivial = pairs[next].p.is_identity() | pairs[next].q.is_identity();
        if (!trivial.revealed().holds_vartime()) kept.push_back(pairs[next]);
      }
      kept_ends.push_back(kept.size());
    }
    return in_strands(to_inputs(kept), kept_ends);
  }

  bool is_member_vartime(const Gt& a) const override {
    if constexpr (!field::has_stored_form<F>) {
      return scalar_->is_member_vartime(a);
    } else {
      return pairing::is_in_gt<F>(field::broadcast<tower::Fq6<F>>(a)).holds_vartime();
    }
  }

  WipedVector<Gt> power(
      std::span<const Gt> bases,
      std::span<const curve::Scalar<typename F::Params>> exponents) const override {
    return map_packs<F>(
        bases.size(),
        [&](Pack pack) {
          const auto base = field::gather<pairing::Gt<F>>(pack.of(bases));
          return field::scatter<Gt>(pairing::gt_power<F>(base, pack.of(exponents)));
        },
        [&](std::size_t first) {
          return scalar_->power(bases.subspan(first), exponents.subspan(first));
        },
        longest_scalar_run);
  }

  WipedVector<Input> to_inputs(std::span<const Pair> pairs) const override {
    if constexpr (!field::has_stored_form<F>) {
      return scalar_->to_inputs(pairs);
    } else {
      // One inversion serves both groups: 1/Z is its other conjugates over its norm.
      using Fq = tower::Fq<F>;
      WipedVector<F> inverses;
      WipedVector<Fq> conjugates;
      for (const Pair& pair : pairs) {
        const auto z = field::broadcast<Fq>(pair.q.z);
        conjugates.push_back(tower::other_conjugates(z));
        inverses.push_back(field::broadcast<F>(pair.p.z));
        inverses.push_back(tower::constant_term(z * conjugates.back()));
      }
      field::invert_all<F>(inverses);

      WipedVector<Input> inputs;
      inputs.reserve(pairs.size());
      for (std::size_t i = 0; i < pairs.size(); ++i) {
        const auto p = field::broadcast<curve::Point<curve::G1<F>>>(pairs[i].p);
        const auto q = field::broadcast<curve::Point<curve::G2<F>>>(pairs[i].q);
        const Fq q_scale = tower::times_prime(conjugates[i], inverses[2 * i + 1]);
        const AffineP affine_p{p.x * inverses[2 * i], p.y * inverses[2 * i]};
        const AffineQ affine_q{q.x * q_scale, q.y * q_scale};
        inputs.push_back({field::scatter<decltype(Input::p)>(affine_p)[0],
                          field::scatter<decltype(Input::q)>(affine_q)[0], pairs[i].lines});
      }
      return inputs;
    }
  }

  WipedVector<Miller> miller_loops(std::span<const Strand> strands) const override {
    return map_packs<F>(
        strands.size(),
        [&](Pack pack) {
          WipedVector<pairing::MillerInput<F>> inputs;
          inputs.reserve(strands[pack.first].size());
          for (std::size_t i = 0; i < strands[pack.first].size(); ++i) {
            inputs.push_back(column(pack.of(strands), i));
          }
          return field::scatter<Miller>(pairing::quickest_miller_loop<F>(inputs));
        },
        [&](std::size_t first) { return scalar_->miller_loops(strands.subspan(first)); },
        longest_scalar_run);
  }

  Miller join(const Miller& a, const Miller& b) const override {
    if constexpr (!field::has_stored_form<F>) {
      return scalar_->join(a, b);
    } else {
      using Working = tower::Fq6<F>;
      return field::scatter<Miller>(field::broadcast<Working>(a) * field::broadcast<Working>(b))[0];
    }
  }

  WipedVector<Gt> finish(std::span<const Miller> values) const override {
    return map_packs<F>(
        values.size(),
        [&](Pack pack) {
          const auto miller = field::gather<pairing::MillerValue<F>>(pack.of(values));
          return field::scatter<Gt>(pairing::final_exponentiation<F>(miller));
        },
        [&](std::size_t first) { return scalar_->finish(values.subspan(first)); },
        longest_scalar_run);
  }

 private:
  using AffineP = curve::Affine<curve::G1<F>>;
  using AffineQ = curve::Affine<curve::G2<F>>;

  static constexpr std::size_t longest_scalar_run = longest_pairing_tail<typename F::Params>;
  // Longer strands would save few squarings, and outgrow the cache.
  static constexpr std::size_t longest_strand = 40;

  // Pair i of each lane's strand. A strand that has ended gets the identity for p.
  template <class StrandAt>
  static pairing::MillerInput<F> column(StrandAt strand_at, std::size_t i) {
    const Input& first = strand_at(0)[i];
    const Input padding{{Stored::zero(), Stored::zero()}, first.q, first.lines};
    const auto input_at = [&](std::size_t lane) -> const Input& {
      return i < strand_at(lane).size() ? strand_at(lane)[i] : padding;
    };
    bool same_lines = true;
    for (std::size_t lane = 1; lane < F::lanes; ++lane) {
      same_lines = same_lines && input_at(lane).lines == first.lines;
    }
    return {field::gather<AffineP>([&](std::size_t lane) { return input_at(lane).p; }),
            field::gather<AffineQ>([&](std::size_t lane) { return input_at(lane).q; }),
            same_lines ? first.lines : nullptr};
  }

  WipedVector<Miller> in_strands(Strand inputs, Ends ends) const {
    using kernels::divide_up;
    const std::size_t packs = divide_up(inputs.size(), F::lanes * longest_strand);
    const std::size_t length = packs == 0 ? 1 : divide_up(inputs.size(), F::lanes * packs);

    struct Cut {
      Strand strand;
      std::size_t product;
    };
    std::vector<Cut> cuts;
    for (std::size_t product = 0, next = 0; product < ends.size(); ++product) {
      while (next < ends[product]) {
        cuts.push_back({inputs.subspan(next, std::min(length, ends[product] - next)), product});
        next += cuts.back().strand.size();
      }
    }
    std::sort(cuts.begin(), cuts.end(),
              [](const Cut& a, const Cut& b) { return a.strand.size() > b.strand.size(); });
    std::vector<Strand> strands;
    strands.reserve(cuts.size());
    for (const Cut& cut : cuts) strands.push_back(cut.strand);
    const WipedVector<Miller> values = miller_loops(strands);

    WipedVector<Miller> out(ends.size(), Miller{tower::Fq6<Stored>::one()});
    std::vector<bool> begun(ends.size());
    for (std::size_t i = 0; i < cuts.size(); ++i) {
      const std::size_t product = cuts[i].product;
      out[product] = begun[product] ? join(out[product], values[i]) : values[i];
      begun[product] = true;
    }
    return out;
  }

  const Steps* scalar_;
};

}  // namespace pairgate::engines
