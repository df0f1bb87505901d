// A curve that is chosen at run time. Code that uses it is compiled once, and needs no arithmetic's
// header. Everything is constant-time unless its name says otherwise, and threads may share it.
#pragma once

#include <optional>

#include "base/wipe.hpp"
#include "curve/forms.hpp"
#include "hash/expand.hpp"
#include "pairgate/types.hpp"

namespace pairgate::schemes {

// A point, an element of GT or a scalar, in its stored form. Only what made it may be given it.
using Value = WipedVector<std::uint64_t>;
using Values = std::span<const Value>;
using Views = std::span<const ByteView>;

// With a fault, the value is the identity.
struct Parsed {
  Value value;
  curve::PointFault fault;
};

// The integers modulo r.
class AnyScalars {
 public:
  // Of an encoding, which is big-endian.
  virtual std::size_t size() const = 0;
  virtual Bytes order() const = 0;
  virtual SecretBytes encode(const Value& a) const = 0;
  // Takes a number of any length.
  virtual Value reduce(ByteView number) const = 0;
  // Nothing unless it has the right size, and is from 1 to r - 1.
  virtual std::optional<Value> decode(ByteView encoding) const = 0;

  virtual Value sum(Values values) const = 0;
  virtual Value negate(const Value& a) const = 0;
  virtual Value multiply(const Value& a, const Value& b) const = 0;
  // That of zero is zero.
  virtual Value invert(const Value& a) const = 0;

  Value add(const Value& a, const Value& b) const { return sum(std::array{a, b}); }
  // RFC 9380's hash_to_field, with 256 bits more than r has.
  Value hash(hash::Expander& expander, const hash::Message& message) const;
  Value random() const;

 protected:
  ~AnyScalars() = default;
};

// G1, G2 or GT, in additive notation. GT has one encoding for both forms.
class AnyGroup {
 public:
  virtual std::size_t size(curve::Form form = curve::Form::compressed) const = 0;
  virtual Value generator() const = 0;
  // The time shows each encoding's form, its fault, and whether it is the identity.
  virtual std::vector<Parsed> decode_vartime(Views encodings,
                                             curve::SubgroupCheck subgroup) const = 0;
  virtual std::vector<Bytes> encode(Values values, curve::Form form) const = 0;

  // The answer is taken to be no secret.
  virtual bool is_identity(const Value& a) const = 0;
  virtual Value sum(Values values) const = 0;
  virtual Value negate(const Value& a) const = 0;
  // For members only. A single scalar serves them all. Until they are encoded, the products'
  // coordinates tell something about the scalars.
  virtual std::vector<Value> multiply(Values members, Values scalars) const = 0;

  Value add(const Value& a, const Value& b) const { return sum(std::array{a, b}); }
  bool are_equal(const Value& a, const Value& b) const { return is_identity(add(a, negate(b))); }
  Value times(const Value& member, const Value& scalar) const;
  // Each scalar times the generator.
  std::vector<Value> multiples(Values scalars) const;
  Bytes encoding(const Value& a, curve::Form form = curve::Form::compressed) const;
  // Nothing unless it is a member, and not the identity.
  std::optional<Value> sound(ByteView encoding) const;

 protected:
  ~AnyGroup() = default;
};

class AnyPoints : public AnyGroup {
 public:
  // Of a coordinate's field over the prime field.
  virtual std::size_t degree() const = 0;
  virtual curve::Flags flags() const = 0;
  virtual std::vector<Value> hash(std::span<const hash::Message> messages) const = 0;
  // RFC 9380's map_to_curve and clear_cofactor, of field elements that are encoded as x is.
  virtual std::vector<Parsed> map_vartime(Views elements) const = 0;
  virtual Value msm_vartime(Values points, Values scalars) const = 0;

  // Which form an encoding claims by its first byte.
  curve::Form form_of(std::uint8_t first_byte) const {
    const bool is_compressed =
        (first_byte & flags().compressed) != 0 || first_byte == flags().compressed_infinity;
    return is_compressed ? curve::Form::compressed : curve::Form::uncompressed;
  }

 protected:
  ~AnyPoints() = default;
};

// A list of pairings, cut into products.
struct Pairings {
  std::vector<Value> g1;
  std::vector<Value> g2;
  std::vector<std::size_t> ends;

  Pairings& add(Value p, Value q);
  Pairings& end_product();
};

class AnyTarget : public AnyGroup {
 public:
  virtual std::vector<Value> products(const Pairings& pairings) const = 0;
  virtual std::string_view kernel() const = 0;

 protected:
  ~AnyTarget() = default;
};

struct AnyCurve {
  std::string_view name;
  int security_bits;
  hash::Function hash_function;
  const AnyScalars& scalars;
  const AnyPoints& g1;
  const AnyPoints& g2;
  const AnyTarget& gt;

  std::vector<Value> products(const Pairings& pairings) const { return gt.products(pairings); }
  Value pair(Value p, Value q) const;
  // Whether e(a, b) = e(c, d), which is taken to be no secret.
  bool pair_alike(const Value& a, const Value& b, const Value& c, const Value& d) const;
};

enum class Served { bls12_381, alt_bn128, bls24_509 };
inline constexpr std::array served_curves{Served::bls12_381, Served::alt_bn128, Served::bls24_509};

const AnyCurve& any_curve(Served which);

}  // namespace pairgate::schemes
