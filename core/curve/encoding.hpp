// The standard point encodings (draft-irtf-cfrg-pairing-friendly-curves, appendix C).
//
// x, and then y unless compressed; each big-endian, with its highest coefficient first. The top
// three bits of the first byte say "compressed", "infinity" and "y is the higher root".
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "curve/point.hpp"
#include "tower/square_root.hpp"

namespace pairgate::curve {

using ByteView = std::span<const std::uint8_t>;

enum class Form { compressed, uncompressed };

enum class SubgroupCheck { now, by_caller };

enum class PointFault { none, length, flags, unreduced, not_on_curve, not_in_subgroup };

// Without a fault, `point` is a member of the subgroup. With one, it is the identity.
template <class G>
struct Decoded {
  Point<G> point;
  PointFault fault;
};

// Fills `out` with the coefficients of an element of any field in the tower, highest first.
template <class Field>
void write_element(std::span<std::uint8_t> out, const Field& value) {
  const auto coefficients = std::bit_cast<field::Coefficients<typename Field::Prime, Field>>(value);
  const std::size_t size = out.size() / coefficients.size();
  for (std::size_t i = 0; i < coefficients.size(); ++i) {
    kernels::to_big_endian(out.subspan(i * size, size),
                           coefficients[coefficients.size() - 1 - i].to_integers()[0]);
  }
}

template <class G>
class Encoding {
 public:
  using Field = typename G::Field;
  using F = typename Field::Prime;
  static constexpr std::size_t element_size = kernels::divide_up(F::Modulus::bits + 3, 8);
  static constexpr std::size_t compressed_size = Field::degree * element_size;
  static constexpr std::size_t uncompressed_size = 2 * compressed_size;

  static std::vector<std::uint8_t> encode(const Affine<G>& point, Form form)
    requires(F::lanes == 1)
  {
    const bool compressed = form == Form::compressed;
    std::vector<std::uint8_t> out(compressed ? compressed_size : uncompressed_size);
    write_element(std::span(out).first(compressed_size), point.x);
    if (!compressed) write_element(std::span(out).last(compressed_size), point.y);
    field::Word flags = point.is_identity().bits() * infinity_flag;
    if (compressed) flags |= compressed_flag | (point.y.is_high().bits() * high_flag);
    out[0] |= static_cast<std::uint8_t>(flags);
    return out;
  }

  // Decodes and checks one point in each lane. A faulty lane goes on as the identity.
  template <class BytesAt>
  static field::PerLane<F, Decoded<typename G::Stored>> decode_vartime(BytesAt bytes_at,
                                                                       SubgroupCheck subgroup) {
    field::PerLane<F, Parsed> parsed;
    for (std::size_t lane = 0; lane < F::lanes; ++lane) parsed[lane] = parse(bytes_at(lane));
    const auto where = [&](bool Parsed::* flag) {
      return field::gather_mask<F>([&](std::size_t lane) { return parsed[lane].*flag; });
    };

    const Field x = coordinate(parsed, &Parsed::x);
    const Field y_squared = y_squared_at<G>(x);
    Field y = coordinate(parsed, &Parsed::y);
    if (where(&Parsed::needs_y).bits() != 0) {
      const Field root = tower::square_root(y_squared).value;
      y.assign_if(where(&Parsed::needs_y),
                  field::select(root.is_high() ^ where(&Parsed::high), -root, root));
    }
    const auto finite = where(&Parsed::finite);
    const auto on_curve = finite & field::equal(y.squared(), y_squared).revealed();
    Point<G> point = field::select(on_curve, Point<G>{x, y, Field::one()}, Point<G>::identity());
    auto member = on_curve;
    if (subgroup == SubgroupCheck::now && on_curve.bits() != 0)
      member = member & G::is_member(point).revealed();
    point.assign_if(~member, Point<G>::identity());

    const auto points = field::scatter<Point<typename G::Stored>>(point);
    field::PerLane<F, Decoded<typename G::Stored>> out;
    for (std::size_t lane = 0; lane < F::lanes; ++lane) {
      out[lane] = {points[lane], parsed[lane].fault};
      if (!finite.holds_vartime(lane) || member.holds_vartime(lane)) continue;
      out[lane].fault =
          on_curve.holds_vartime(lane) ? PointFault::not_in_subgroup : PointFault::not_on_curve;
    }
    return out;
  }

 private:
  static constexpr std::uint8_t compressed_flag = 0x80;
  static constexpr std::uint8_t infinity_flag = 0x40;
  static constexpr std::uint8_t high_flag = 0x20;
  static constexpr std::uint8_t no_flags = 0x1f;

  using Integers = std::array<typename F::Integer, Field::degree>;

  struct Parsed {
    PointFault fault = PointFault::none;
    bool finite = false;
    bool needs_y = false;
    bool high = false;
    Integers x{};
    Integers y{};
  };

  // Returns whether every coefficient is below p.
  static bool read(Integers& out, ByteView bytes) {
    constexpr std::size_t n = F::Modulus::n;
    constexpr std::size_t wide_n = std::max(n, kernels::divide_up(element_size, 8));
    for (std::size_t i = 0; i < Field::degree; ++i) {
      const auto number =
          kernels::from_big_endian<wide_n>(bytes.subspan(i * element_size, element_size));
      const field::Word fits =
          kernels::is_less_bit(number, kernels::resized<wide_n>(F::Modulus::p));
      if (kernels::revealed(fits) == 0) return false;
      out[Field::degree - 1 - i] = kernels::resized<n>(number);
    }
    return true;
  }

  static Parsed parse(ByteView bytes) {
    const bool compressed = bytes.size() == compressed_size;
    if (!compressed && bytes.size() != uncompressed_size) return {PointFault::length};
    if (((bytes[0] & compressed_flag) != 0) != compressed) return {PointFault::flags};
    const bool high = (bytes[0] & high_flag) != 0;

    std::array<std::uint8_t, uncompressed_size> body{};
    std::copy(bytes.begin(), bytes.end(), body.begin());
    body[0] &= no_flags;
    if ((bytes[0] & infinity_flag) != 0) {
      const bool bare = !high && body == decltype(body){};
      return {bare ? PointFault::none : PointFault::flags};
    }
    const std::uint8_t forbidden = compressed ? 0 : high_flag;  // `high` may be part of a secret
    if ((bytes[0] & forbidden) != 0) return {PointFault::flags};

    Parsed out{.finite = true, .needs_y = compressed, .high = high};
    const bool reduced = read(out.x, ByteView(body).first(compressed_size)) &&
                         read(out.y, ByteView(body).last(compressed_size));
    return reduced ? out : Parsed{PointFault::unreduced};
  }

  static Field coordinate(const field::PerLane<F, Parsed>& parsed, Integers Parsed::* which) {
    field::Coefficients<F, Field> out;
    for (std::size_t i = 0; i < Field::degree; ++i) {
      typename F::Integers integers;
      for (std::size_t lane = 0; lane < F::lanes; ++lane) integers[lane] = (parsed[lane].*which)[i];
      out[i] = F::from_integers(integers);
    }
    return std::bit_cast<Field>(out);
  }
};

}  // namespace pairgate::curve
