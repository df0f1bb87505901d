#include "groups/layout.hpp"

#include <algorithm>

#include "base/packing.hpp"

namespace pairgate::group {
namespace {

constexpr std::size_t word_size = 32;

ByteView take(ByteView& input, std::size_t size) {
  if (input.size() < size) throw Malformed{Fault::length, "the input is cut short"};
  const ByteView taken = input.first(size);
  input = input.subspan(size);
  return taken;
}

bool is_zero(ByteView bytes) {
  return std::all_of(bytes.begin(), bytes.end(), [](std::uint8_t byte) { return byte == 0; });
}

}  // namespace

Layout::Layout(const AnyCurve& curve, Encoding encoding)
    : curve_(curve),
      kind_(curve.name == "alt-bn128" ? Kind::eip_197 : Kind::eip_2537),
      checks_summands_(encoding == Encoding::standard || curve.name != "bls12-381") {
  if (encoding == Encoding::standard) kind_ = Kind::standard;
}

std::size_t Layout::padded(std::size_t size) const {
  return kind_ == Kind::standard ? size : (size + word_size - 1) / word_size * word_size;
}

std::size_t Layout::place_of(const PointFormat& format, std::size_t place) const {
  return kind_ == Kind::eip_2537 ? format.degree - 1 - place : place;
}

std::size_t Layout::element_size(const PointFormat& format) const {
  return format.degree * padded(number_size());
}

std::size_t Layout::point_size(const PointFormat& format) const {
  return (kind_ == Kind::standard ? 1 : 2) * element_size(format);
}

std::size_t Layout::scalar_size() const { return padded(curve_.scalars.size()); }

ByteView Layout::take_scalar(ByteView& input) const { return take(input, scalar_size()); }

Bytes Layout::take_element(const PointFormat& format, ByteView& input) const {
  const std::size_t slot = padded(number_size());
  const ByteView whole = take(input, element_size(format));
  Bytes out;
  for (std::size_t place = 0; place < format.degree; ++place) {
    const ByteView number = whole.subspan(place_of(format, place) * slot, slot);
    if (!is_zero(number.first(slot - number_size())))
      throw Malformed{Fault::encoding, "a number's padding is not zero"};
    put_bytes(out, number.last(number_size()));
  }
  return out;
}

Bytes Layout::take_point(const PointFormat& format, ByteView& input) const {
  if (kind_ == Kind::standard) {
    const ByteView point = take(input, format.size(format.form_of(input.empty() ? 0 : input[0])));
    return {point.begin(), point.end()};
  }
  Bytes point = take_element(format, input);
  put_bytes(point, take_element(format, input));
  // There are no flags here, and bits in their place put the number above p.
  if ((point[0] & format.flags.all) != 0)
    throw Malformed{Fault::encoding,
                    "a point " + std::string(fault_text(curve::PointFault::unreduced))};
  if (is_zero(point)) point[0] = format.flags.uncompressed_infinity;
  return point;
}

std::vector<Bytes> Layout::for_evm(const PointFormat& format, std::vector<Bytes> encodings) const {
  for (Bytes& point : encodings) {
    point[0] &= static_cast<std::uint8_t>(~format.flags.all);
    Bytes out(point_size(format));
    for (std::size_t i = 0; i < 2 * format.degree; ++i) {
      const std::size_t slot = i - i % format.degree + place_of(format, i % format.degree);
      std::copy_n(&point[i * number_size()], number_size(),
                  &out[(slot + 1) * padded(number_size()) - number_size()]);
    }
    point = std::move(out);
  }
  return encodings;
}

Bytes Layout::encode(bool truth) const {
  Bytes out(padded(1));
  out.back() = truth ? 1 : 0;
  return out;
}

}  // namespace pairgate::group
