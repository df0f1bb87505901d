#include "thesis/tuples.hpp"

#include <fmt/format.h>

#include "base/packing.hpp"

namespace pairgate::thesis {
namespace {

using suites::Role;

// Adds every tuple's parts in one group to its encoding.
template <class Element>
void put_parts(std::vector<Bytes>& out, const engines::AnyGroup<Element>& group,
               std::span<const Tuple> tuples, std::vector<Element> Tuple::* parts) {
  std::vector<Element> all;
  for (const Tuple& tuple : tuples)
    all.insert(all.end(), (tuple.*parts).begin(), (tuple.*parts).end());
  std::vector<Bytes> encodings = group.encode(all, curve::Form::compressed);
  for (std::size_t i = 0; i < all.size(); ++i) {
    put_bytes(out[i * tuples.size() / all.size()], encodings[i]);
    wipe(encodings[i].data(), encodings[i].size());
  }
}

const char* name_of(Role role) {
  return role == Role::public_key ? "the public key" : "the signature";
}

// Reads `count` parts of one group, unless one of them is refused.
template <class Element>
std::optional<Verdict> take_parts(std::vector<Element>& parts, std::size_t count,
                                  const engines::AnyGroup<Element>& group, const char* group_name,
                                  Role role, Unpacker& in) {
  std::vector<ByteView> pieces(count);
  for (ByteView& piece : pieces) piece = in.take(group.size());
  for (auto& [value, fault] : group.decode_vartime(pieces, curve::SubgroupCheck::now)) {
    if (group.is_identity(value)) {
      const std::string part =
          fmt::format("{}'s element {} in {}", name_of(role), parts.size(), group_name);
      if (fault != curve::PointFault::none) return suites::point_verdict(role, part, fault, 0, 0);
      return Verdict{false,
                     role == Role::public_key ? Reason::public_key_infinity : Reason::mismatch,
                     part + " is the identity"};
    }
    parts.push_back(std::move(value));
  }
  return std::nullopt;
}

// The same in steps. It does nothing if there is a refusal already.
template <class Element>
Steps take_all_parts(std::vector<Element>& parts, std::size_t count,
                     const engines::AnyGroup<Element>& group, const char* group_name, Role role,
                     Unpacker& in, const Effort& effort, std::optional<Verdict>& refusal) {
  const std::size_t share = effort.share(2 * Effort::point_cost(group.size()));
  while (!refusal && parts.size() < count) {
    refusal = take_parts(parts, std::min(share, count - parts.size()), group, group_name, role, in);
    co_yield Steps::pause;
  }
}

// e(Uᵢ, Q) = e(P, Vᵢ) for every i. One random combination misses a difference with probability 1/r.
Steps check_consistency(const AnyCurve& curve, const Tuple& key, const Effort& effort,
                        std::optional<Verdict>& refusal) {
  G1Point in_g1 = curve.g1.identity();
  G2Point in_g2 = curve.g2.identity();
  for (std::size_t done = 0; done < key.g2.size();) {
    const auto some = effort.part(std::span(key.g2), done, 2 * Effort::point_cost(curve.g2.size()));
    std::vector<Scalar> weights(some.size());
    for (Scalar& weight : weights) weight = curve.scalars.random();
    in_g1 = curve.g1.add(
        in_g1, curve.g1.msm_vartime(std::span(key.g1).subspan(done, some.size()), weights));
    in_g2 = curve.g2.add(in_g2, curve.g2.msm_vartime(some, weights));
    done += some.size();
    co_yield Steps::pause;
  }
  if (curve.pair_alike(in_g1, curve.g2.generator(), curve.g1.generator(), in_g2)) co_return;
  refusal = Verdict{false, Reason::public_key_inconsistent,
                    "the public key's elements in G1 and in G2 do not match"};
}

}  // namespace

std::size_t Shape::size(const AnyCurve& curve) const {
  return gt * curve.gt.size() + g1 * curve.g1.size() + g2 * curve.g2.size() +
         scalars * curve.scalars.size();
}

void Equations::end_with(GtElement target) {
  pairings.end_product();
  targets.push_back(std::move(target));
}

const TupleScheme& tuple_scheme(const SuiteInfo& suite) {
  if (suite.scheme == suites::Scheme::boneh_boyen) return boneh_boyen_scheme();
  return suite.scheme == suites::Scheme::scott ? scott_scheme() : waters_scheme();
}

std::vector<Bytes> encode_tuples(const AnyCurve& curve, std::span<const Tuple> tuples) {
  std::vector<Bytes> out(tuples.size());
  // An identity's key is secret, so no buffer may move or be left behind.
  for (std::size_t i = 0; i < out.size(); ++i) {
    const auto& [gt, g1, g2, scalars] = tuples[i];
    out[i].reserve(Shape{gt.size(), g1.size(), g2.size(), scalars.size()}.size(curve));
  }
  put_parts(out, curve.gt, tuples, &Tuple::gt);
  put_parts(out, curve.g1, tuples, &Tuple::g1);
  put_parts(out, curve.g2, tuples, &Tuple::g2);
  for (std::size_t i = 0; i < out.size(); ++i) {
    for (const Scalar& scalar : tuples[i].scalars) put_bytes(out[i], curve.scalars.encode(scalar));
  }
  return out;
}

Steps read_tuple(const SuiteInfo& suite, Role role, ByteView encoding, const Effort& effort,
                 std::variant<Tuple, Verdict>& reading) {
  const AnyCurve& curve = suite.curve();
  const bool is_key = role == Role::public_key;
  const std::string name = name_of(role);
  const Shape shape =
      is_key ? tuple_scheme(suite).key_shape(suite) : tuple_scheme(suite).signature_shape(suite);
  if (encoding.size() != shape.size(curve)) {
    reading = Verdict{false, is_key ? Reason::public_key_length : Reason::signature_length,
                      fmt::format("{} has {} bytes; this suite needs {}", name, encoding.size(),
                                  shape.size(curve))};
    co_return;
  }

  Tuple tuple;
  Unpacker in(encoding, name);
  std::optional<Verdict> refusal;
  co_yield take_all_parts(tuple.gt, shape.gt, curve.gt, "GT", role, in, effort, refusal);
  co_yield take_all_parts(tuple.g1, shape.g1, curve.g1, "G1", role, in, effort, refusal);
  co_yield take_all_parts(tuple.g2, shape.g2, curve.g2, "G2", role, in, effort, refusal);
  while (!refusal && tuple.scalars.size() < shape.scalars) {
    if (std::optional<Scalar> scalar = curve.scalars.decode(in.take(curve.scalars.size()))) {
      tuple.scalars.push_back(std::move(*scalar));
    } else {
      refusal =
          Verdict{false, Reason::signature_encoding, name + "'s number is not from 1 to r - 1"};
    }
  }
  if (!refusal && is_key && shape.g2 != 0)
    co_yield check_consistency(curve, tuple, effort, refusal);
  if (refusal) {
    reading = std::move(*refusal);
  } else {
    reading = std::move(tuple);
  }
}

std::variant<Tuple, Verdict> read_tuple(const SuiteInfo& suite, Role role, ByteView encoding) {
  const Effort effort;
  std::variant<Tuple, Verdict> reading;
  read_tuple(suite, role, encoding, effort, reading).finish();
  return reading;
}

Derivation::Derivation(const SuiteInfo& suite, const Scalar& secret)
    : suite_(suite), secret_(suite.curve().scalars.encode(secret)) {}

std::vector<Scalar> Derivation::key_scalars(std::size_t count) {
  std::vector<Scalar> scalars;
  while (scalars.size() < count) {
    Bytes index;
    put_number(index, scalars.size(), 2);
    scalars.push_back(derive("KEY", index));
  }
  return scalars;
}

Scalar Derivation::nonce(ByteView digest) { return derive("NONCE", digest); }

Scalar Derivation::derive(std::string_view label, ByteView input) {
  const std::string tag = std::string(suite_.id).append(label);
  return suite_.curve().scalars.hash(expander_, {tag, secret_, input, suite_.hash_function()});
}

}  // namespace pairgate::thesis
