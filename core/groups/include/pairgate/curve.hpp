// The groups of a pairing, for protocols of your own, computed in this process.
//
// Every group is written additively, GT too. Arithmetic runs in constant time, but for what ends in
// _vartime, and a value is wiped when it is destroyed. Threads may share values. Mixing curves or
// groups throws std::invalid_argument. docs/reference/curves.md defines the encodings and hashes.
#pragma once

#include <memory>
#include <utility>

#include "pairgate/types.hpp"

namespace pairgate::group {

enum class Group { g1, g2, gt };

struct Access;

// An integer modulo the groups' order r.
class Scalar {
 public:
  // Big-endian, and as long as r.
  Bytes encode() const;
  // That of zero is zero.
  Scalar inverse() const;

  Scalar operator-() const;
  Scalar operator+(const Scalar& other) const;
  Scalar operator-(const Scalar& other) const;
  Scalar operator*(const Scalar& other) const;

 private:
  friend Access;
  struct State;
  explicit Scalar(std::shared_ptr<const State> state);
  std::shared_ptr<const State> state_;
};

// Always a member of its group.
class Element {
 public:
  Group group() const;
  Bytes encode(bool compressed = true) const;
  bool is_identity() const;

  bool operator==(const Element& other) const;
  Element operator-() const;
  Element operator+(const Element& other) const;
  Element operator-(const Element& other) const;
  Element operator*(const Scalar& factor) const;

 private:
  friend Access;
  struct State;
  explicit Element(std::shared_ptr<const State> state);
  std::shared_ptr<const State> state_;
};

class Curve {
 public:
  // "bls12-381", "alt-bn128" or "bls24-509". pairgate/library.hpp has nine more. Throws
  // std::invalid_argument for another name.
  static Curve named(std::string_view name);

  std::string_view name() const;
  // An estimate.
  int security_bits() const;
  // r, big-endian.
  Bytes order() const;

  // The number may have any length.
  Scalar scalar(ByteView big_endian) const;
  Scalar scalar(std::uint64_t number) const;
  Scalar random_scalar() const;

  Element generator(Group group) const;
  Element identity(Group group) const;
  // Throws std::invalid_argument, naming the cause, unless it is a member of the group.
  Element decode(Group group, ByteView encoding) const;
  // RFC 9380's hash_to_curve, into G1 or G2. The tag must not be empty.
  Element hash(Group group, ByteView message, std::string_view dst) const;

  // The sum of scalars[i]·points[i], in G1 or G2. Its time depends on the scalars.
  Element msm_vartime(Group group, std::span<const Element> points,
                      std::span<const Scalar> scalars) const;
  // The sum in GT of the pairings of each element of G1 with its partner in G2. The time shows
  // which are the identity.
  Element pair(std::span<const std::pair<Element, Element>> pairs) const;
  Element pair(const Element& in_g1, const Element& in_g2) const;

 private:
  friend Access;
  explicit Curve(const void* arithmetic) : arithmetic_(arithmetic) {}
  const void* arithmetic_;
};

}  // namespace pairgate::group
