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

  ClaimBatch(const EngineOf<S>& engine, std::span<const Claim> claims, Effort& effort,
             std::span<std::optional<Verdict>> verdicts)
      : engine_(engine), claims_(claims), effort_(effort), verdicts_(verdicts) {}

  Steps judge(KeyCache<KeyGroup>& cache) {
    co_yield decode_keys(cache);
    co_yield decode_signatures();
    co_yield add_terms();
    co_yield hash_messages();
    co_yield check(simple_, check_batch<S>);
    co_yield check(aggregates_, check_each<S>);
  }

 private:
  // A claim that has reached the pairings.
  struct Pending {
    std::size_t claim, first_term, term_count;
  };

  static constexpr std::size_t key_size = curve::Encoding<KeyGroup>::compressed_size;
  // Of looking one key or message up among the others.
  static constexpr std::size_t numbering_cost = 2;

  Steps decode_keys(KeyCache<KeyGroup>& cache) {
    Numbering<ByteView, BytesOrder> distinct;
    for (const Claim& claim : claims_) {
      first_key_.push_back(key_numbers_.size());
      for (const Bytes& key : claim.keys) {
        key_numbers_.push_back(distinct.number_of(key));
        // This refuses the claim, and a flood of tiny keys would take far more memory than its
        // size.
        if (key.size() < key_size) break;
        if (effort_.spend(numbering_cost)) co_yield Steps::pause;
      }
    }
    const std::span<const ByteView> all = distinct.values();
    keys_.reserve(all.size());
    while (keys_.size() < all.size()) {
      const auto some =
          cache.decode(engine_, effort_.part(all, keys_.size(), 4 * point_cost<KeyGroup>));
      keys_.insert(keys_.end(), some.begin(), some.end());
      co_yield Steps::pause;
    }
  }

  Steps decode_signatures() {
    signatures_.reserve(claims_.size());
    while (signatures_.size() < claims_.size()) {
      std::vector<ByteView> encodings;
      for (const Claim& claim : effort_.part(claims_, signatures_.size(), point_cost<S>))
        encodings.push_back(claim.signature);
      const auto some = engine_.template group<S>().decode_many_vartime(
          encodings, random_weights(encodings.size()));
      signatures_.insert(signatures_.end(), some.begin(), some.end());
      co_yield Steps::pause;
    }
  }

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

  // Each claim gets its terms, or else its verdict.
  Steps add_terms() {
    for (std::size_t i = 0; i < claims_.size(); ++i) {
      const Claim& claim = claims_[i];
      const std::size_t first_term = terms_.size();
      verdicts_[i] = malformed(i);
      if (verdicts_[i]) continue;
      if (claim.sums_keys()) {
        co_yield add_summed_terms(i);
      } else if (claim.is_set()) {
        co_yield add_term_of_set(i);
      } else {
        for (std::size_t k = 0; k < claim.keys.size(); ++k) {
          const hash::Message message = claim.hashed(prefix(i, k), k);
          terms_.push_back(
              {keys_[key_number(i, k)].point, {}, key_number(i, k), messages_.number_of(message)});
          if (effort_.spend(cost_of_numbering(message))) co_yield Steps::pause;
        }
      }
      const std::size_t count = terms_.size() - first_term;
      if (count > 0) (count == 1 ? simple_ : aggregates_).push_back({i, first_term, count});
    }
  }

  // A prefix may have had to be compressed.
  static std::size_t cost_of_numbering(const hash::Message& message) {
    return numbering_cost + message.body.size() / 1024 +
           (message.prefix.empty() ? 0 : point_cost<KeyGroup> / 2);
  }

  Steps add_term_of_set(std::size_t i) {
    const Claim& claim = claims_[i];
    const ByteView key_prefix = prefix(i, 0);
    std::vector<std::size_t>& numbers = sets_[terms_.size()];
    while (numbers.size() < claim.messages.size()) {
      const hash::Message message = claim.hashed(key_prefix, numbers.size());
      numbers.push_back(messages_.number_of(message));
      if (effort_.spend(cost_of_numbering(message))) co_yield Steps::pause;
    }
    terms_.push_back({keys_[key_number(i, 0)].point, {}, key_number(i, 0), numbers[0]});
  }

  // One term for each distinct message, or none if it refuses the claim. Keys that cancel would
  // vouch for a message that nobody signed, so their sum is checked as a key is.
  Steps add_summed_terms(std::size_t i) {
    const Claim& claim = claims_[i];
    std::map<std::size_t, std::vector<std::size_t>> signers;  // by the number of their message
    std::size_t message = 0;
    for (std::size_t k = 0; k < claim.keys.size(); ++k) {
      if (k < claim.messages.size()) message = messages_.number_of(claim.hashed({}, k));
      signers[message].push_back(k);
      if (effort_.spend(numbering_cost)) co_yield Steps::pause;
    }
    const std::size_t first_term = terms_.size();
    const auto key_at = [this, i](std::size_t k) { return keys_[key_number(i, k)].point; };
    for (const auto& signer : signers) {
      const std::vector<std::size_t>& places = signer.second;
      if (effort_.spend(numbering_cost)) co_yield Steps::pause;
      if (places.size() == 1) {
        terms_.push_back({key_at(places[0]), {}, key_number(i, places[0]), signer.first});
        continue;
      }
      Key sum;
      co_yield add_up<KeyGroup>(places, key_at, sum);
      if (sum.is_identity().holds_vartime()) {
        terms_.resize(first_term);
        verdicts_[i] = Verdict{false, Reason::public_key_infinity,
                               "the public keys that share the message at index " +
                                   std::to_string(places[0]) + " sum to infinity"};
        co_return;
      }
      const std::size_t unshared_number = keys_.size() + terms_.size();
      terms_.push_back({sum, {}, unshared_number, signer.first});
    }
  }

  // Of the points at one or more places.
  template <class G, class PointAt>
  Steps add_up(std::span<const std::size_t> places, const PointAt& point_at, curve::Point<G>& sum) {
    constexpr std::size_t addition_cost = point_cost<G> / 4;
    for (std::size_t done = 0; done < places.size();) {
      const auto some = effort_.part(places, done, addition_cost);
      std::vector<curve::Point<G>> points;
      points.reserve(some.size() + 1);
      if (done > 0) points.push_back(sum);
      for (const std::size_t place : some) points.push_back(point_at(place));
      sum = engine_.template group<G>().sum(points);
      done += some.size();
      if (effort_.spend(some.size() * addition_cost)) co_yield Steps::pause;
    }
  }

  Steps hash_messages() {
    std::vector<curve::Point<S>> hashes;
    hashes.reserve(messages_.values().size());
    for (std::span<const hash::Message> rest = messages_.values(); !rest.empty();) {
      std::size_t count = 0;
      for (std::size_t cost = 0; cost < effort_.step && count < rest.size(); ++count)
        cost += std::max(4 * point_cost<S>, Effort::hashing_cost(rest[count].body.size()));
      const auto some = engine_.template group<S>().hash_uncleared(rest.first(count));
      hashes.insert(hashes.end(), some.begin(), some.end());
      rest = rest.subspan(count);
      co_yield Steps::pause;
    }
    for (Term<S>& term : terms_) term.uncleared_hash = hashes[term.message_number];
    const auto hash_at = [&hashes](std::size_t number) { return hashes[number]; };
    for (const auto& set : sets_) {
      Term<S>& term = terms_[set.first];
      co_yield add_up<S>(set.second, hash_at, term.uncleared_hash);
      term.message_number = hashes.size() + set.first;  // which no other term has
    }
  }

  ByteView prefix(std::size_t i, std::size_t k) {
    if (!claims_[i].hashes_key()) return {};
    return compressed(claims_[i].keys[k], keys_[key_number(i, k)].point);
  }

  // What is signed is a key's compressed form, however it was given.
  ByteView compressed(const Bytes& given, const Key& key) {
    if (given.size() == key_size) return given;
    return recompressed_.emplace_back(
        engine_.template group<KeyGroup>().encode({&key, 1}, curve::Form::compressed)[0]);
  }

  Steps check(std::span<const Pending> pending, decltype(check_each<S>)* method) {
    std::vector<Equation<S>> equations;
    equations.reserve(pending.size());
    for (const Pending& each : pending) {
      equations.push_back({std::span(terms_).subspan(each.first_term, each.term_count),
                           signatures_[each.claim].point});
    }
    std::vector<Finding> findings(pending.size());
    co_yield method(engine_, equations, effort_, findings);
    for (std::size_t i = 0; i < pending.size(); ++i) {
      if (const Finding holds = findings[i])
        verdicts_[pending[i].claim] = verdict_on(claims_[pending[i].claim], *holds);
    }
  }

  static Verdict verdict_on(const Claim& claim, bool holds) {
    if (holds) return {true, Reason::unspecified, ""};
    if (!claim.is_proof) return suites::mismatch();
    return {false, Reason::mismatch, "the proof of possession is not the public key's"};
  }

  const EngineOf<S>& engine_;
  std::span<const Claim> claims_;
  Effort& effort_;
  std::span<std::optional<Verdict>> verdicts_;
  std::vector<std::size_t> key_numbers_;  // of every claim's keys, in order
  std::vector<std::size_t> first_key_;    // where each claim's begin
  std::vector<curve::Decoded<KeyGroup>> keys_;
  WipedVector<curve::Decoded<S>> signatures_;
  std::deque<Bytes> recompressed_;
  Numbering<hash::Message, MessageOrder> messages_;
  std::vector<Term<S>> terms_;
  std::vector<Pending> simple_;  // with one term
  std::vector<Pending> aggregates_;
  // For the term of each multi-signature, the messages whose hashes add up to its own.
  std::map<std::size_t, std::vector<std::size_t>> sets_;
};

}  // namespace

template <class S>
Steps check_claims(const EngineOf<S>& engine, KeyCache<typename Sides<S>::KeyGroup>& cache,
                   std::span<const Claim> claims, Effort& effort,
                   std::span<std::optional<Verdict>> verdicts) {
  ClaimBatch<S> batch(engine, claims, effort, verdicts);
  co_yield batch.judge(cache);
}

#define PAIRGATE_SIGNED_IN(S, Keys)                                                           \
  template Steps check_claims<S>(const EngineOf<S>&, KeyCache<Keys>&, std::span<const Claim>, \
                                 Effort&, std::span<std::optional<Verdict>>);
#define PAIRGATE_INSTANTIATE(Params)                                               \
  PAIRGATE_SIGNED_IN(engines::EngineOn<Params>::G1, engines::EngineOn<Params>::G2) \
  PAIRGATE_SIGNED_IN(engines::EngineOn<Params>::G2, engines::EngineOn<Params>::G1)
PAIRGATE_FOR_SERVED_CURVES(PAIRGATE_INSTANTIATE)

}  // namespace pairgate::bls
