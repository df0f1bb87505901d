#include "arithmetic.hpp"
#include "harness.hpp"

namespace pairgate::fuzz {
namespace {

using curve::Form;
using curve::PointFault;

// The engines are not instrumented. A group of this file's own gets a copy of the decoder that is.
template <class G>
struct ByDefinition : G {
  static auto is_member(const curve::Point<ByDefinition>& p) {
    return times_order(curve::Point<G>{p.x, p.y, p.z}).is_identity();
  }
};

template <class G>
bool is_same_point(const curve::Decoded<G>& a, const curve::Decoded<G>& b) {
  return a.fault == b.fault && encoding_of(a.point) == encoding_of(b.point);
}

template <class G>
bool check_point(ByteView input) {
  const curve::Decoded<G> expected = curve::Encoding<ByDefinition<G>>::decode_vartime(
      [&](std::size_t) { return input; }, curve::SubgroupCheck::now)[0];
  for (const bls12_381::Engine* engine : real_engines()) {
    require(is_same_point(engine->group<G>().decode_vartime({&input, 1})[0], expected),
            "every kernel decodes a point as the definition does");
  }
  if (expected.fault != PointFault::none) {
    require(expected.point.is_identity().holds_vartime(), "a refused point is the identity");
    return false;
  }
  const bool is_short = input.size() == curve::Encoding<G>::compressed_size;
  require(text_in(encoding_of(expected.point, is_short ? Form::compressed : Form::uncompressed)) ==
              text_in(input),
          "a point has one encoding in each form");
  return true;
}

template <class G>
bool check_point_list(ByteView input) {
  std::vector<ByteView> list;
  while (!input.empty() && list.size() < 20) list.push_back(take_field(input));
  const auto& group = engines::engine().group<G>();
  const auto together = group.decode_vartime(list);
  for (std::size_t i = 0; i < list.size(); ++i) {
    require(is_same_point(together[i], group.decode_vartime({&list[i], 1})[0]),
            "a point's neighbours in the lanes do not change it");
  }
  return !list.empty() && together[0].fault == PointFault::none;
}

template <class G>
void add_point_checks(Target& target, std::string_view one, std::string_view many) {
  const curve::Point<G> stray = stray_point<G>();
  const curve::Point<G> member = engines::engine().group<G>().clear_cofactor({&stray, 1})[0];
  std::vector<Bytes> sound;
  Bytes list;
  for (const Form form : {Form::compressed, Form::uncompressed}) {
    for (const auto& point : {member, curve::Point<G>::identity()})
      sound.push_back(encoding_of(point, form));
    for (const auto& point : {member, curve::Point<G>::identity(), stray, times_order(stray)}) {
      const Bytes encoding = encoding_of(point, form);
      list.push_back(static_cast<std::uint8_t>(encoding.size()));
      list = joined(list, encoding);
    }
  }
  target.push_back({one, check_point<G>, sound});
  target.push_back({many, check_point_list<G>, {list}});
}

}  // namespace

Target points() {
  Target target;
  add_point_checks<bls12_381::G1>(target, "g1", "g1_list");
  add_point_checks<bls12_381::G2>(target, "g2", "g2_list");
  return target;
}

}  // namespace pairgate::fuzz
