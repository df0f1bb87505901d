// GroupEngine for a group G over one kernel's field.
#pragma once

#include "curve/membership.hpp"
#include "curve/models/hessian.hpp"
#include "curve/models/multiply.hpp"
#include "engines/engine.hpp"
#include "engines/packs.hpp"
#include "hash/to_curve.hpp"

namespace pairgate::engines {

template <class G>
class KernelGroupEngine final : public GroupEngine<typename G::Stored> {
 public:
  using Interface = GroupEngine<typename G::Stored>;
  using typename Interface::Point;
  using typename Interface::Points;
  using typename Interface::Scalar;
  using Decoded = curve::Decoded<typename G::Stored>;
  using Encodings = std::span<const curve::ByteView>;
  using Weights = std::span<const curve::Weight>;

  // A vector kernel passes to `scalar` what would not fill its lanes, or repay a change of form.
  // Others pass null.
  explicit KernelGroupEngine(const Interface* scalar) : scalar_(scalar) {}

  WipedVector<Decoded> decode_vartime(Encodings encodings,
                                      curve::SubgroupCheck subgroup) const override {
    return map_packs<F>(
        encodings.size(),
        [&](Pack pack) { return curve::Encoding<G>::decode_vartime(pack.of(encodings), subgroup); },
        [&](std::size_t first) {
          return scalar_->decode_vartime(encodings.subspan(first), subgroup);
        });
  }

  WipedVector<Decoded> decode_many_vartime(Encodings encodings, Weights weights) const override {
    if (G::is_whole_curve || encodings.size() < curve::fewest_for_rounds)
      return decode_vartime(encodings, curve::SubgroupCheck::now);
    WipedVector<Decoded> out = decode_vartime(encodings, curve::SubgroupCheck::by_caller);
    std::vector<Point> points;
    points.reserve(out.size());
    for (const Decoded& each : out) points.push_back(each.point);
    if (curve::are_members_vartime<G>(points, weights)) return out;

    for (std::size_t first = 0; first < out.size(); first += F::lanes) {
      const Pack pack{first, std::min(out.size() - first, F::lanes)};
      const auto is_member = G::is_member(load(points, pack));
      for (std::size_t lane = 0; lane < pack.count; ++lane) {
        if (!is_member.holds_vartime(lane))
          out[first + lane] = {Point::identity(), curve::PointFault::not_in_subgroup};
      }
    }
    return out;
  }

  std::vector<std::vector<std::uint8_t>> encode(Points points, curve::Form form) const override {
    if constexpr (!field::has_stored_form<F>) {
      return scalar_->encode(points, form);
    } else {
      WipedVector<Working> working;
      working.reserve(points.size());
      for (const Point& point : points) working.push_back(field::broadcast<Working>(point));
      std::vector<std::vector<std::uint8_t>> out;
      out.reserve(points.size());
      for (const curve::Affine<G>& point : curve::to_affine<G>(working)) {
        out.push_back(curve::Encoding<G>::encode(point, form));
      }
      return out;
    }
  }

  std::vector<Point> hash_uncleared(std::span<const hash::Message> messages) const override {
    hash::Expander expander;
    return map_packs<F>(
        messages.size(),
        [&](Pack pack) {
          return store(hash::ToCurve<G>::uncleared(expander, pack.count, pack.of(messages)));
        },
        [&](std::size_t first) { return scalar_->hash_uncleared(messages.subspan(first)); });
  }

  std::vector<Point> map_uncleared(std::span<const typename Point::Field> elements) const override {
    return map_packs<F>(
        elements.size(),
        [&](Pack pack) {
          return store(hash::ToCurve<G>::map(field::gather<typename G::Field>(pack.of(elements))));
        },
        [&](std::size_t first) { return scalar_->map_uncleared(elements.subspan(first)); });
  }

  std::vector<Point> clear_cofactor(Points points) const override {
    if (G::is_whole_curve) return {points.begin(), points.end()};
    return map_packs<F>(
        points.size(), [&](Pack pack) { return store(G::clear_cofactor(load(points, pack))); },
        [&](std::size_t first) { return scalar_->clear_cofactor(points.subspan(first)); });
  }

  WipedVector<Point> multiply(Points members, std::span<const Scalar> scalars) const override {
    const bool shared = scalars.size() == 1;
    return map_packs<F>(
        members.size(),
        [&](Pack pack) {
          const Pack scalar_pack = shared ? Pack{0, 1} : pack;
          // The Hessian model is faster in G1, except on residues.
          if constexpr (curve::is_g1<G> && curve::HasHessian<G> && !field::ReducesTogether<F>) {
            return store(curve::multiply_in<curve::Hessian<G>>(load(members, pack),
                                                               scalar_pack.of(scalars)));
          } else {
            return store(curve::multiply_member(load(members, pack), scalar_pack.of(scalars)));
          }
        },
        [&](std::size_t first) {
          return scalar_->multiply(members.subspan(first), scalars.subspan(shared ? 0 : first));
        });
  }

  Point sum(Points points) const override {
    if constexpr (!field::has_stored_form<F>) {
      return scalar_->sum(points);
    } else {
      if (points.empty()) return Point::identity();
      auto total = field::broadcast<Working>(points[0]);
      for (const Point& point : points.subspan(1)) total = total + field::broadcast<Working>(point);
      return store(total)[0];
    }
  }

  Point join(const curve::Windows<typename G::Stored>& windows) const override {
    if constexpr (F::lanes > 1) {
      return scalar_->join(windows);
    } else {
      return store(curve::joined<G>(windows))[0];
    }
  }

  Point msm_vartime(Points points, std::span<const Scalar> scalars) const override {
    return join(curve::msm_vartime<G>(points, scalars));
  }

  std::vector<Point> weighted_sums_vartime(Points points, Weights weights,
                                           Ends ends) const override {
    // The points of all the short runs are multiplied together, so that they fill the lanes.
    std::vector<Point> few_points;
    std::vector<curve::Weight> few_weights;
    std::size_t begin = 0;
    for (const std::size_t end : ends) {
      for (std::size_t i = begin; i < end && end - begin < shortest_msm; ++i) {
        few_points.push_back(points[i]);
        few_weights.push_back(weights[i]);
      }
      begin = end;
    }
    const std::vector<Point> products = weigh(few_points, few_weights);

    std::vector<Point> sums;
    sums.reserve(ends.size());
    Points rest = products;
    begin = 0;
    for (const std::size_t end : ends) {
      const std::size_t count = end - begin;
      if (count < shortest_msm) {
        sums.push_back(sum(rest.first(count)));
        rest = rest.subspan(count);
      } else {
        sums.push_back(join(
            curve::msm_vartime<G>(points.subspan(begin, count), weights.subspan(begin, count))));
      }
      begin = end;
    }
    return sums;
  }

 private:
  using Working = curve::Point<G>;
  using F = typename Working::Prime;

  // From this many points on, buckets beat separate multiplications.
  static constexpr std::size_t shortest_msm = F::lanes > 1 ? 20 : 5;

  static Working load(Points points, Pack pack) { return field::gather<Working>(pack.of(points)); }
  static auto store(const Working& point) { return field::scatter<Point>(point); }

  std::vector<Point> weigh(Points points, Weights weights) const {
    return map_packs<F>(
        points.size(),
        [&](Pack pack) {
          return store(curve::multiply_by_weight(load(points, pack), pack.of(weights)));
        },
        [&](std::size_t first) {
          std::vector<std::size_t> each;
          while (first + each.size() < points.size()) each.push_back(each.size() + 1);
          return scalar_->weighted_sums_vartime(points.subspan(first), weights.subspan(first),
                                                each);
        });
  }

  const Interface* scalar_;
};

}  // namespace pairgate::engines
