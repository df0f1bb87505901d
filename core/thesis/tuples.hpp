// The schemes of Knapp's thesis (2013) whose keys and signatures have several parts. Their secrets
// are all derived from the one stored scalar, and so are their nonces. See
// docs/reference/suites.md.
#pragma once

#include <variant>

#include "suites/faults.hpp"
#include "suites/steps.hpp"

namespace pairgate::thesis {

using engines::AnyCurve;
using engines::G1Point;
using engines::G2Point;
using engines::GtElement;
using engines::Scalar;
using suites::SuiteInfo;

// As bytes, it is the compressed parts in this order.
struct Tuple {
  std::vector<GtElement> gt{};
  std::vector<G1Point> g1{};
  std::vector<G2Point> g2{};
  std::vector<Scalar> scalars{};
};

// How many parts of each kind.
struct Shape {
  std::size_t gt = 0, g1 = 0, g2 = 0, scalars = 0;

  std::size_t size(const AnyCurve& curve) const;
};

// Each product of pairings must equal its target.
struct Equations {
  engines::Pairings pairings;
  std::vector<GtElement> targets;

  void end_with(GtElement target);
};

class TupleScheme {
 public:
  // A key's parts in G2, if it has any, are the same multiples of the generator as those in G1.
  virtual Shape key_shape(const SuiteInfo& suite) const = 0;
  virtual Shape signature_shape(const SuiteInfo& suite) const = 0;

  virtual Tuple public_key(const SuiteInfo& suite, const Scalar& secret) const = 0;
  virtual std::vector<Tuple> sign(const SuiteInfo& suite, const Scalar& secret,
                                  std::span<const hash::Message> messages) const = 0;
  virtual void add_equations(Equations& equations, const SuiteInfo& suite, const Tuple& key,
                             const hash::Message& message, const Tuple& signature) const = 0;

 protected:
  ~TupleScheme() = default;
};

// For a suite that is neither BLS nor rsa.
const TupleScheme& tuple_scheme(const SuiteInfo& suite);
const TupleScheme& boneh_boyen_scheme();
const TupleScheme& waters_scheme();
const TupleScheme& scott_scheme();

// They all have one shape.
std::vector<Bytes> encode_tuples(const AnyCurve& curve, std::span<const Tuple> tuples);
// Every part is a member of its group, and not the identity or zero. A key is also consistent.
std::variant<Tuple, Verdict> read_tuple(const SuiteInfo& suite, suites::Role role,
                                        ByteView encoding);
// The same in steps, since a Waters key has hundreds of parts.
Steps read_tuple(const SuiteInfo& suite, suites::Role role, ByteView encoding, const Effort& effort,
                 std::variant<Tuple, Verdict>& reading);

// Secret scalars, each for its own use.
class Derivation {
 public:
  Derivation(const SuiteInfo& suite, const Scalar& secret);

  std::vector<Scalar> key_scalars(std::size_t count);
  // `digest` must be all that the signature's other parts depend on.
  Scalar nonce(ByteView digest);

 private:
  Scalar derive(std::string_view label, ByteView input);

  const SuiteInfo& suite_;
  SecretBytes secret_;
  hash::Expander expander_;
};

}  // namespace pairgate::thesis
