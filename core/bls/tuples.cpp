#include "bls/tuples.hpp"

#include "base/packing.hpp"

namespace pairgate::schemes {
namespace {

struct Kind {
  const AnyGroup& group;
  std::vector<Value> Tuple::* parts;
  std::size_t Shape::* count;
  const char* name;
};

std::array<Kind, 3> kinds_on(const AnyCurve& curve) {
  return {{{curve.gt, &Tuple::gt, &Shape::gt, "GT"},
           {curve.g1, &Tuple::g1, &Shape::g1, "G1"},
           {curve.g2, &Tuple::g2, &Shape::g2, "G2"}}};
}

// e(Uᵢ, Q) = e(P, Vᵢ) for every i. One random combination misses a difference with probability 1/r.
bool is_consistent(const AnyCurve& curve, const Tuple& key) {
  std::vector<Value> weights(key.g2.size());
  for (Value& weight : weights) weight = curve.scalars.random();
  return curve.pair_alike(curve.g1.msm_vartime(key.g1, weights), curve.g2.generator(),
                          curve.g1.generator(), curve.g2.msm_vartime(key.g2, weights));
}

}  // namespace

std::size_t Shape::size(const AnyCurve& curve) const {
  return gt * curve.gt.size() + g1 * curve.g1.size() + g2 * curve.g2.size() +
         scalars * curve.scalars.size();
}

void Equations::end_with(Value target) {
  pairings.end_product();
  targets.push_back(std::move(target));
}

const TupleScheme& tuple_scheme(const SuiteInfo& suite) {
  if (suite.scheme == Scheme::boneh_boyen) return boneh_boyen_scheme();
  return suite.scheme == Scheme::scott ? scott_scheme() : waters_scheme();
}

std::vector<Bytes> encode_tuples(const AnyCurve& curve, std::span<const Tuple> tuples) {
  std::vector<Bytes> out(tuples.size());
  // An identity's key is secret, so no buffer may move or be left behind.
  for (std::size_t i = 0; i < out.size(); ++i) {
    const auto& [gt, g1, g2, scalars] = tuples[i];
    out[i].reserve(Shape{gt.size(), g1.size(), g2.size(), scalars.size()}.size(curve));
  }
  for (const Kind& kind : kinds_on(curve)) {
    std::vector<Value> all;
    for (const Tuple& tuple : tuples)
      all.insert(all.end(), (tuple.*kind.parts).begin(), (tuple.*kind.parts).end());
    std::vector<Bytes> encodings = kind.group.encode(all, curve::Form::compressed);
    for (std::size_t i = 0; i < all.size(); ++i) {
      put_bytes(out[i * tuples.size() / all.size()], encodings[i]);
      wipe(encodings[i].data(), encodings[i].size());
    }
  }
  for (std::size_t i = 0; i < out.size(); ++i) {
    for (const Value& scalar : tuples[i].scalars) put_bytes(out[i], curve.scalars.encode(scalar));
  }
  return out;
}

std::variant<Tuple, Verdict> read_tuple(const SuiteInfo& suite, Role role, ByteView encoding) {
  const AnyCurve& curve = suite.curve();
  const bool is_key = role == Role::public_key;
  const std::string name = is_key ? "the public key" : "the signature";
  const Shape shape =
      is_key ? tuple_scheme(suite).key_shape(suite) : tuple_scheme(suite).signature_shape(suite);
  if (encoding.size() != shape.size(curve)) {
    return Verdict{false, is_key ? Reason::public_key_length : Reason::signature_length,
                   name + " has " + std::to_string(encoding.size()) + " bytes; this suite needs " +
                       std::to_string(shape.size(curve))};
  }

  const Reason for_identity = is_key ? Reason::public_key_infinity : Reason::mismatch;
  Tuple tuple;
  Unpacker in(encoding, name);
  for (const Kind& kind : kinds_on(curve)) {
    std::vector<ByteView> pieces(shape.*kind.count);
    for (ByteView& piece : pieces) piece = in.take(kind.group.size());
    for (auto& [value, fault] : kind.group.decode_vartime(pieces, curve::SubgroupCheck::now)) {
      if (kind.group.is_identity(value)) {
        const std::string part =
            name + "'s element " + std::to_string((tuple.*kind.parts).size()) + " in " + kind.name;
        if (fault != curve::PointFault::none) return point_verdict(role, part, fault, 0, 0);
        return Verdict{false, for_identity, part + " is the identity"};
      }
      (tuple.*kind.parts).push_back(std::move(value));
    }
  }
  while (tuple.scalars.size() < shape.scalars) {
    std::optional<Value> scalar = curve.scalars.decode(in.take(curve.scalars.size()));
    if (!scalar)
      return Verdict{false, Reason::signature_encoding, name + "'s number is not from 1 to r - 1"};
    tuple.scalars.push_back(std::move(*scalar));
  }
  if (is_key && shape.g2 != 0 && !is_consistent(curve, tuple)) {
    return Verdict{false, Reason::public_key_inconsistent,
                   "the public key's elements in G1 and in G2 do not match"};
  }
  return tuple;
}

Derivation::Derivation(const SuiteInfo& suite, const Value& secret)
    : suite_(suite), secret_(suite.curve().scalars.encode(secret)) {}

std::vector<Value> Derivation::key_scalars(std::size_t count) {
  std::vector<Value> scalars;
  while (scalars.size() < count) {
    Bytes index;
    put_number(index, scalars.size(), 2);
    scalars.push_back(derive("KEY", index));
  }
  return scalars;
}

Value Derivation::nonce(ByteView digest) { return derive("NONCE", digest); }

Value Derivation::derive(std::string_view label, ByteView input) {
  const std::string tag = std::string(suite_.id).append(label);
  return suite_.curve().scalars.hash(expander_, {tag, secret_, input, suite_.hash_function()});
}

}  // namespace pairgate::schemes
