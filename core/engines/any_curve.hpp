// A curve that is chosen at run time. Code that uses it is compiled once, and needs no arithmetic's
// header. Everything is constant-time unless its name says otherwise, and threads may share it.
#pragma once

#include <optional>

#include "base/bytes.hpp"
#include "base/wipe.hpp"
#include "curve/forms.hpp"
#include "hash/expand.hpp"

namespace pairgate::engines {

// The type says what a value is, but not on which curve: only the curve that made it may be given
// it. The words are its stored form, which any_curve_on.hpp alone reads and writes.
template <class Tag>
struct Value {
  WipedVector<std::uint64_t> words;
};

using Scalar = Value<struct ScalarTag>;
using G1Point = Value<struct G1Tag>;
using G2Point = Value<struct G2Tag>;
using GtElement = Value<struct GtTag>;

using Scalars = std::span<const Scalar>;
using Views = std::span<const ByteView>;

// With a fault, the value is the identity.
template <class Element>
struct Parsed {
  Element value;
  curve::PointFault fault;
};

// The integers modulo r.
class AnyScalars {
 public:
  // Of an encoding, which is big-endian.
  virtual std::size_t size() const = 0;
  virtual Bytes order() const = 0;
  virtual SecretBytes encode(const Scalar& a) const = 0;
  // Takes a number of any length.
  virtual Scalar reduce(ByteView number) const = 0;
  // Nothing unless it has the right size, and is from 1 to r - 1.
  virtual std::optional<Scalar> decode(ByteView encoding) const = 0;

  virtual Scalar sum(Scalars values) const = 0;
  virtual Scalar negate(const Scalar& a) const = 0;
  virtual Scalar multiply(const Scalar& a, const Scalar& b) const = 0;
  // That of zero is zero.
  virtual Scalar invert(const Scalar& a) const = 0;

  Scalar add(const Scalar& a, const Scalar& b) const { return sum(std::array{a, b}); }
  // RFC 9380's hash_to_field, with 256 bits more than r has.
  Scalar hash(hash::Expander& expander, const hash::Message& message) const;
  Scalar random() const;

 protected:
  ~AnyScalars() = default;
};

// G1, G2 or GT, in additive notation. GT has one encoding for both forms.
template <class Element>
class AnyGroup {
 public:
  using Elements = std::span<const Element>;

  virtual std::size_t size(curve::Form form = curve::Form::compressed) const = 0;
  virtual Element generator() const = 0;
  // The time shows each encoding's form, its fault, and whether it is the identity.
  virtual std::vector<Parsed<Element>> decode_vartime(Views encodings,
                                                      curve::SubgroupCheck subgroup) const = 0;
  virtual std::vector<Bytes> encode(Elements values, curve::Form form) const = 0;

  // The answer is taken to be no secret.
  virtual bool is_identity(const Element& a) const = 0;
  virtual Element sum(Elements values) const = 0;
  virtual Element negate(const Element& a) const = 0;
  // For members only. A single scalar serves them all. Until they are encoded, the products'
  // coordinates tell something about the scalars.
  virtual std::vector<Element> multiply(Elements members, Scalars scalars) const = 0;

  Element identity() const { return sum({}); }
  Element add(const Element& a, const Element& b) const { return sum(std::array{a, b}); }
  bool are_equal(const Element& a, const Element& b) const {
    return is_identity(add(a, negate(b)));
  }

  Element times(const Element& member, const Scalar& scalar) const {
    return std::move(multiply({&member, 1}, {&scalar, 1})[0]);
  }

  // Each scalar times the generator.
  std::vector<Element> multiples(Scalars scalars) const {
    return multiply(std::vector(scalars.size(), generator()), scalars);
  }

  Bytes encoding(const Element& a, curve::Form form = curve::Form::compressed) const {
    return std::move(encode({&a, 1}, form)[0]);
  }

  // With every check.
  Parsed<Element> parse_vartime(ByteView encoding) const {
    return std::move(decode_vartime({&encoding, 1}, curve::SubgroupCheck::now)[0]);
  }

  // Nothing unless it is a member, and not the identity.
  std::optional<Element> sound(ByteView encoding) const {
    Element value = parse_vartime(encoding).value;
    if (is_identity(value)) return std::nullopt;
    return value;
  }

 protected:
  ~AnyGroup() = default;
};

// How the points of G1, or of G2, are encoded.
struct PointFormat {
  std::size_t degree;  // of a coordinate's field over the prime field
  std::size_t compressed_size;
  curve::Flags flags;

  std::size_t size(curve::Form form = curve::Form::compressed) const {
    return (form == curve::Form::compressed ? 1 : 2) * compressed_size;
  }

  // Which form an encoding claims by its first byte.
  curve::Form form_of(std::uint8_t first_byte) const {
    const bool is_compressed =
        (first_byte & flags.compressed) != 0 || first_byte == flags.compressed_infinity;
    return is_compressed ? curve::Form::compressed : curve::Form::uncompressed;
  }
};

// G1 or G2.
template <class Point>
class AnyPoints : public AnyGroup<Point> {
 public:
  virtual const PointFormat& format() const = 0;
  virtual std::vector<Point> hash(std::span<const hash::Message> messages) const = 0;
  // RFC 9380's map_to_curve and clear_cofactor, of field elements that are encoded as x is.
  virtual std::vector<Parsed<Point>> map_vartime(Views elements) const = 0;
  virtual Point msm_vartime(std::span<const Point> points, Scalars scalars) const = 0;

 protected:
  ~AnyPoints() = default;
};

// A list of pairings, cut into products.
struct Pairings {
  std::vector<G1Point> g1;
  std::vector<G2Point> g2;
  std::vector<std::size_t> ends;

  Pairings& add(G1Point p, G2Point q);
  Pairings& end_product();
};

class AnyTarget : public AnyGroup<GtElement> {
 public:
  virtual std::vector<GtElement> products(const Pairings& pairings) const = 0;
  virtual std::string_view kernel() const = 0;

 protected:
  ~AnyTarget() = default;
};

struct AnyCurve {
  std::string_view name;
  int security_bits;
  hash::Function hash_function;
  const AnyScalars& scalars;
  const AnyPoints<G1Point>& g1;
  const AnyPoints<G2Point>& g2;
  const AnyTarget& gt;

  std::vector<GtElement> products(const Pairings& pairings) const { return gt.products(pairings); }
  GtElement pair(G1Point p, G2Point q) const;
  // Whether e(a, b) = e(c, d), which is taken to be no secret.
  bool pair_alike(const G1Point& a, const G2Point& b, const G1Point& c, const G2Point& d) const;
};

enum class Served { bls12_381, alt_bn128, bls24_509 };
inline constexpr std::array served_curves{Served::bls12_381, Served::alt_bn128, Served::bls24_509};

const AnyCurve& any_curve(Served which);

}  // namespace pairgate::engines
