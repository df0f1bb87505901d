#include "bls/claim_batch.hpp"

#include <deque>
#include <map>
#include <tuple>

#include "bls/batch.hpp"
#include "bls/numbering.hpp"
#include "bls/weights.hpp"
#include "engines/served.hpp"
#include "suites/faults.hpp"

namespace pairgate::bls {
namespace {

using suites::Claim;
using suites::Role;

struct BytesOrder {
  bool operator()(ByteView a, ByteView b) const { return as_text(a) < as_text(b); }
};

struct MessageOrder {
  bool operator()(const hash::Message& a, const hash::Message& b) const {
    return std::tuple(as_text(a.prefix), as_text(a.body), a.tag, a.function) <
           std::tuple(as_text(b.prefix), as_text(b.body), b.tag, b.function);
  }
};

// One call of check_claims(). Each distinct key is decoded once, and each distinct message hashed
// once.
template <class S>
class ClaimBatch {
 public:
  using KeyGroup = typename Sides<S>::KeyGroup;
  using Key = typename Sides<S>::Key;

  ClaimBatch(const EngineOf<S>& engine, KeyCache<KeyGroup>& cache, std::span<const Claim> claims)
      : engine_(engine), claims_(claims), verdicts_(claims.size()) {
    Numbering<ByteView, BytesOrder> distinct_keys;
    std::vector<ByteView> signatures;
    for (const Claim& claim : claims) {
      first_key_.push_back(key_numbers_.size());
      for (const Bytes& key : claim.keys) {
        key_numbers_.push_back(distinct_keys.number_of(key));
        // This refuses the claim, and a flood of tiny keys would take far more memory than its
        // size.
        if (key.size() < key_size) break;
      }
      signatures.push_back(claim.signature);
    }
    keys_ = cache.decode(engine, distinct_keys.values());
    signatures_ = engine.template group<S>().decode_many_vartime(signatures,
                                                                 random_weights(signatures.size()));
  }

  std::vector<Verdict> verdicts() && {
    std::vector<Pending> simple;
    std::vector<Pending> aggregates;
    for (std::size_t i = 0; i < claims_.size(); ++i) {
      const std::size_t first_term = terms_.size();
      std::optional<Verdict> refusal = malformed(i);
      if (!refusal) refusal = add_terms(i);
      if (refusal) {
        verdicts_[i] = std::move(*refusal);
        continue;
      }
      const std::size_t count = terms_.size() - first_term;
      (count == 1 ? simple : aggregates).push_back({i, first_term, count});
    }

    const auto hashes = engine_.template group<S>().hash_uncleared(messages_.values());
    for (Term<S>& term : terms_) term.uncleared_hash = hashes[term.message_number];
    for (const auto& [term, numbers] : sets_) {
      std::vector<curve::Point<S>> points;
      points.reserve(numbers.size());
      for (const std::size_t number : numbers) points.push_back(hashes[number]);
      terms_[term].uncleared_hash = engine_.template group<S>().sum(points);
      terms_[term].message_number = hashes.size() + term;  // which no other term has
    }
    record(simple, check_batch<S>(engine_, equations(simple)));
    record(aggregates, check_each<S>(engine_, equations(aggregates)));
    return std::move(verdicts_);
  }

 private:
  // A claim that has reached the pairings.
  struct Pending {
    std::size_t claim, first_term, term_count;
  };

  static constexpr std::size_t key_size = curve::Encoding<KeyGroup>::compressed_size;

  std::size_t key_number(std::size_t claim, std::size_t key) const {
    return key_numbers_[first_key_[claim] + key];
  }

  std::optional<Verdict> malformed(std::size_t i) const {
    const Claim& claim = claims_[i];
    const auto with_hint = [&](Verdict verdict) {
      verdict.detail +=
          suites::suite_hint(*claim.suite, claim.keys[0].size(), claim.signature.size());
      return verdict;
    };
    for (std::size_t k = 0; k < claim.keys.size(); ++k) {
      const auto& [point, fault] = keys_[key_number(i, k)];
      if (!point.is_identity().holds_vartime()) continue;
      const std::string name = claim.keys.size() == 1
                                   ? "the public key"
                                   : "the public key at index " + std::to_string(k);
      if (fault == curve::PointFault::none) {
        return Verdict{false, Reason::public_key_infinity, name + " is the point at infinity"};
      }
      return with_hint(
          suites::point_verdict(Role::public_key, name, fault, claim.keys[k].size(), key_size));
    }
    if (signatures_[i].fault == curve::PointFault::none) return std::nullopt;
    return with_hint(suites::point_verdict(
        Role::signature, claim.is_proof ? "the proof" : "the signature", signatures_[i].fault,
        claim.signature.size(), curve::Encoding<S>::compressed_size));
  }

  // Adds none if it refuses the claim.
  std::optional<Verdict> add_terms(std::size_t i) {
    const Claim& claim = claims_[i];
    if (claim.sums_keys()) return add_summed_terms(i);
    for (std::size_t k = 0; k < claim.keys.size(); ++k) {
      const Key& key = keys_[key_number(i, k)].point;
      const ByteView prefix = claim.hashes_key() ? compressed(claim.keys[k], key) : ByteView{};
      const auto number_of = [&](std::size_t m) {
        return messages_.number_of(claim.hashed(prefix, m));
      };
      if (claim.is_set()) {
        std::vector<std::size_t>& numbers = sets_[terms_.size()];
        while (numbers.size() < claim.messages.size()) numbers.push_back(number_of(numbers.size()));
      }
      terms_.push_back({key, {}, key_number(i, k), number_of(k)});
    }
    return std::nullopt;
  }

  // One term for each distinct message. Keys that cancel would vouch for a message that nobody
  // signed, so their sum is checked as a key is.
  std::optional<Verdict> add_summed_terms(std::size_t i) {
    const Claim& claim = claims_[i];
    std::map<std::size_t, std::vector<std::size_t>> signers;  // by the number of their message
    std::size_t message = 0;
    for (std::size_t k = 0; k < claim.keys.size(); ++k) {
      if (k < claim.messages.size()) message = messages_.number_of(claim.hashed({}, k));
      signers[message].push_back(k);
    }
    const std::size_t first_term = terms_.size();
    for (const auto& [message_number, places] : signers) {
      std::vector<Key> keys;
      keys.reserve(places.size());
      for (const std::size_t k : places) keys.push_back(keys_[key_number(i, k)].point);
      if (keys.size() == 1) {
        terms_.push_back({keys[0], {}, key_number(i, places[0]), message_number});
        continue;
      }
      const Key sum = engine_.template group<KeyGroup>().sum(keys);
      if (sum.is_identity().holds_vartime()) {
        terms_.resize(first_term);
        return Verdict{false, Reason::public_key_infinity,
                       "the public keys that share the message at index " +
                           std::to_string(places[0]) + " sum to infinity"};
      }
      const std::size_t unshared_number = keys_.size() + terms_.size();
      terms_.push_back({sum, {}, unshared_number, message_number});
    }
    return std::nullopt;
  }

  // What is signed is a key's compressed form, however it was given.
  ByteView compressed(const Bytes& given, const Key& key) {
    if (given.size() == key_size) return given;
    return recompressed_.emplace_back(
        engine_.template group<KeyGroup>().encode({&key, 1}, curve::Form::compressed)[0]);
  }

  std::vector<Equation<S>> equations(std::span<const Pending> pending) const {
    std::vector<Equation<S>> out;
    out.reserve(pending.size());
    for (const auto& [claim, first_term, term_count] : pending) {
      out.push_back({std::span(terms_).subspan(first_term, term_count), signatures_[claim].point});
    }
    return out;
  }

  void record(std::span<const Pending> pending, const std::vector<bool>& holds) {
    for (std::size_t i = 0; i < pending.size(); ++i) {
      Verdict& verdict = verdicts_[pending[i].claim];
      if (holds[i]) {
        verdict.valid = true;
      } else if (claims_[pending[i].claim].is_proof) {
        verdict = {false, Reason::mismatch, "the proof of possession is not the public key's"};
      } else {
        verdict = suites::mismatch();
      }
    }
  }

  const EngineOf<S>& engine_;
  std::span<const Claim> claims_;
  std::vector<Verdict> verdicts_;
  std::vector<std::size_t> key_numbers_;  // of every claim's keys, in order
  std::vector<std::size_t> first_key_;    // where each claim's begin
  std::vector<curve::Decoded<KeyGroup>> keys_;
  WipedVector<curve::Decoded<S>> signatures_;
  std::deque<Bytes> recompressed_;
  Numbering<hash::Message, MessageOrder> messages_;
  std::vector<Term<S>> terms_;
  // For the term of each multi-signature, the messages whose hashes add up to its own.
  std::map<std::size_t, std::vector<std::size_t>> sets_;
};

}  // namespace

template <class S>
std::vector<Verdict> check_claims(const EngineOf<S>& engine,
                                  KeyCache<typename Sides<S>::KeyGroup>& cache,
                                  std::span<const Claim> claims) {
  return ClaimBatch<S>(engine, cache, claims).verdicts();
}

#define PAIRGATE_SIGNED_IN(S, Keys)                                                  \
  template std::vector<Verdict> check_claims<S>(const EngineOf<S>&, KeyCache<Keys>&, \
                                                std::span<const Claim>);
#define PAIRGATE_INSTANTIATE(Params)                                               \
  PAIRGATE_SIGNED_IN(engines::EngineOn<Params>::G1, engines::EngineOn<Params>::G2) \
  PAIRGATE_SIGNED_IN(engines::EngineOn<Params>::G2, engines::EngineOn<Params>::G1)
PAIRGATE_FOR_SERVED_CURVES(PAIRGATE_INSTANTIATE)

}  // namespace pairgate::bls
