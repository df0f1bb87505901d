// Where a task's input keeps its points and numbers, in either encoding.
#pragma once

#include "groups/access.hpp"
#include "pairgate/group.hpp"

namespace pairgate::group {

using engines::PointFormat;

// An input that cannot be cut into its parts.
struct Malformed {
  Fault fault;
  std::string detail;
};

class Layout {
 public:
  Layout(const AnyCurve& curve, Encoding encoding);

  // EIP-196 pads a short input with zeros and ignores a surplus, and EIP-197 allows no pairs.
  bool is_lenient() const { return kind_ == Kind::eip_197; }
  bool has_fixed_sizes() const { return kind_ != Kind::standard; }
  // EIP-2537 adds any points of the curve.
  bool checks_summands() const { return checks_summands_; }

  // The least that each takes.
  std::size_t point_size(const PointFormat& format) const;
  std::size_t element_size(const PointFormat& format) const;
  std::size_t scalar_size() const;

  // Each takes one part from the front, and gives its standard encoding. They throw Malformed.
  Bytes take_point(const PointFormat& format, ByteView& input) const;
  Bytes take_element(const PointFormat& format, ByteView& input) const;
  ByteView take_scalar(ByteView& input) const;

  template <class Point>
  std::vector<Bytes> encode(const engines::AnyPoints<Point>& group,
                            const std::vector<Point>& points) const {
    if (kind_ == Kind::standard) return group.encode(points, curve::Form::compressed);
    return for_evm(group.format(), group.encode(points, curve::Form::uncompressed));
  }

  Bytes encode(bool truth) const;

 private:
  enum class Kind { standard, eip_197, eip_2537 };

  std::size_t number_size() const { return curve_.g1.size(); }
  std::size_t padded(std::size_t size) const;
  // Where the EVM puts the coefficient that the standard encoding has at this place.
  std::size_t place_of(const PointFormat& format, std::size_t place) const;
  // Takes standard encodings, uncompressed.
  std::vector<Bytes> for_evm(const PointFormat& format, std::vector<Bytes> encodings) const;

  const AnyCurve& curve_;
  Kind kind_;
  bool checks_summands_;
};

}  // namespace pairgate::group
