#include "core/support/engines.hpp"
#include "core/support/points.hpp"
#include "support/catch.hpp"

namespace pairgate::test {
namespace {

using bls12_381::G1;
using bls12_381::G2;
using curve::Form;
using curve::PointFault;

struct Case {
  Bytes bytes;
  PointFault fault;
};

// Each case goes between two good points, which it must not disturb.
template <class G>
void check_faults(const std::vector<Case>& cases) {
  const Bytes good = Points<G>::encoded(Points<G>::generator());
  std::vector<ByteView> views{good};
  for (const Case& each : cases) views.insert(views.end(), {each.bytes, good});
  for (const bls12_381::Engine* engine : all_engines()) {
    const auto decoded = engine->group<G>().decode_vartime(views);
    for (std::size_t i = 0; i < cases.size(); ++i) {
      CAPTURE(engine->kernel, i);
      CHECK(decoded[2 * i + 1].fault == cases[i].fault);
      CHECK(decoded[2 * i + 1].point.is_identity().holds_vartime());
      CHECK(Points<G>::same(decoded[2 * i + 2].point, Points<G>::generator()));
    }
  }
}

Bytes flipped(Bytes bytes, std::size_t index, std::uint8_t bits) {
  bytes[index] ^= bits;
  return bytes;
}

}  // namespace

TEMPLATE_TEST_CASE("decoding undoes encoding, in both forms", "", G1, G2) {
  using P = Points<TestType>;
  Seeded random;
  std::vector points{P::Point::identity()};
  std::vector<Bytes> encodings{P::encoded(points[0])};
  for (int i = 0; i < 20; ++i) {
    points.push_back(i % 2 == 0 ? P::random_member(random) : -points.back());
    encodings.push_back(
        P::encoded(points.back(), i % 3 == 0 ? Form::uncompressed : Form::compressed));
  }
  for (const bls12_381::Engine* engine : all_engines()) {
    const auto decoded = engine->group<TestType>().decode_vartime(
        std::vector<ByteView>(encodings.begin(), encodings.end()));
    for (std::size_t i = 0; i < points.size(); ++i) {
      CAPTURE(engine->kernel, i);
      CHECK(decoded[i].fault == PointFault::none);
      CHECK(P::same(decoded[i].point, points[i]));
    }
  }
}

TEMPLATE_TEST_CASE("only canonical encodings decode", "", G1, G2) {
  using P = Points<TestType>;
  const Bytes compressed = P::encoded(P::generator());
  const Bytes full = P::encoded(P::generator(), Form::uncompressed);
  const Bytes zero = P::encoded(P::Point::identity());
  const Bytes full_zero = P::encoded(P::Point::identity(), Form::uncompressed);
  std::vector<Case> cases = {
      {{}, PointFault::length},
      {Bytes(compressed.begin(), compressed.end() - 1), PointFault::length},
      {Bytes(full.size() + 1), PointFault::length},
      {flipped(compressed, 0, 0x80), PointFault::flags},
      {flipped(compressed, 0, 0x40), PointFault::flags},
      {flipped(full, 0, 0x80), PointFault::flags},
      {flipped(full, 0, 0x40), PointFault::flags},
      {flipped(full, 0, 0x20), PointFault::flags},
      {zero, PointFault::none},
      {full_zero, PointFault::none},
      {flipped(zero, 0, 0x20), PointFault::flags},
      {flipped(zero, 0, 0x01), PointFault::flags},
      {flipped(zero, zero.size() - 1, 0x01), PointFault::flags},
      {flipped(full_zero, full.size() - 1, 0x01), PointFault::flags},
      {Bytes(full.size()), PointFault::not_on_curve},
      {flipped(full, full.size() - 1, 0x01), PointFault::not_on_curve},
  };

  constexpr std::size_t size = curve::element_size<typename TestType::Field::Prime>;
  const auto p = field::Stored<bls12_381::Curve>::Modulus::p;
  for (const Bytes& form : {compressed, full}) {
    for (std::size_t at = 0; at < form.size(); at += size) {
      Bytes with_p = form;
      kernels::to_big_endian(std::span(with_p).subspan(at, size), p);
      if (form == compressed) with_p[0] |= 0x80;
      cases.push_back({with_p, PointFault::unreduced});
      if (at > 0) cases.push_back({flipped(form, at, 0x80), PointFault::unreduced});
    }
  }

  auto off_curve = P::generator();
  while (tower::square_root(curve::y_squared_at<TestType>(off_curve.x)).exists.holds_vartime()) {
    off_curve.x += TestType::Field::one();
  }
  cases.push_back({P::encoded(off_curve), PointFault::not_on_curve});
  check_faults<TestType>(cases);
}

TEMPLATE_TEST_CASE("a part of any small prime order keeps a point out of the subgroup", "", G1,
                   G2) {
  using P = Points<TestType>;
  Seeded random;
  std::vector<Case> cases{{P::encoded(P::random_on_curve(random)), PointFault::not_in_subgroup}};
  for (const unsigned long order : P::small_orders()) {
    const auto small = P::of_order(random, order);
    const auto mixed = small + P::random_member(random);
    cases.push_back({P::encoded(small), PointFault::not_in_subgroup});
    cases.push_back({P::encoded(mixed), PointFault::not_in_subgroup});
    cases.push_back({P::encoded(mixed, Form::uncompressed), PointFault::not_in_subgroup});
  }
  check_faults<TestType>(cases);
}

}  // namespace pairgate::test
