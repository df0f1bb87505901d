// Knapp's thesis (2013), §1.3.2. The identity that sorts first is A, and takes G1. Both can compute
// g = e(H1(A), H2(B))^x. They exchange g^a and g^b, and share g^ab. docs/reference/formats.md has
// the messages.
#include "pairgate/agreement.hpp"

#include <openssl/crypto.h>

#include <utility>

#include "base/packing.hpp"
#include "ibe/identity.hpp"
#include "kernels/reveal.hpp"
#include "openssl/hkdf.hpp"
#include "thesis/scott.hpp"

namespace pairgate::agreement {
namespace {

using engines::GtElement;

constexpr std::string_view offer_magic = "PGKO";
constexpr std::string_view confirmation_magic = "PGKC";
constexpr std::uint8_t format = 1;
constexpr std::size_t key_size = 32;

Bytes start_of(std::string_view magic) {
  Bytes out(magic.begin(), magic.end());
  out.push_back(format);
  return out;
}

ByteView past_start(std::string_view magic, ByteView message, const std::string& what) {
  const Bytes start = start_of(magic);
  if (message.size() < start.size() || !std::equal(start.begin(), start.end(), message.begin()))
    throw AgreementError("the peer's message is not " + what +
                         ", or is in a newer release's format");
  return message.subspan(start.size());
}

// It names the master key, but not by the labels that a server gave it.
openssl::Sha256::Digest digest_of(const ibe::MasterKey& master) {
  Bytes fields;
  put_field(fields, view_of(suite_id(master.suite)));
  put_field(fields, view_of(suites::suite_info(master.suite).tag(master.dst)));
  put_field(fields, master.public_key);
  return openssl::Sha256().add(fields).finish();
}

}  // namespace

struct Party::State {
  enum class Step { offered, confirmed, agreed, failed };

  const suites::SuiteInfo& suite;
  openssl::Sha256::Digest master;
  std::string own;
  std::string peer;
  Bytes context;
  engines::Scalar exponent;
  Bytes offer{};
  SecretBytes keys{};  // the session's, then A's confirmation, then B's
  Step step = Step::offered;

  bool is_first() const { return own < peer; }
  ByteView confirmation_of(bool first) const {
    return ByteView(keys).subspan((first ? 1 : 2) * key_size, key_size);
  }

  // Until the step ends well, the exchange has failed.
  void begin(Step expected) {
    if (std::exchange(step, Step::failed) != expected)
      throw std::logic_error("a key agreement takes each step once, in order");
  }

  GtElement read_offer(ByteView message) const;
};

GtElement Party::State::read_offer(ByteView message) const {
  Unpacker in(past_start(offer_magic, message, "an offer"), "the peer's offer");
  try {
    if (!std::equal(master.begin(), master.end(), in.take(master.size()).begin()))
      throw AgreementError("the peer's key is from another master key, or another version of it");
    if (text_of(in.field()) != peer) throw AgreementError("the offer is from another identity");
    if (text_of(in.field()) != own) throw AgreementError("the offer is for another identity");
    std::optional<GtElement> element = suite.curve().gt.sound(in.field());
    in.expect_end();
    if (!element) throw AgreementError("the peer's offer is not an element of GT other than 1");
    return std::move(*element);
  } catch (const std::invalid_argument& fault) {
    throw AgreementError(fault.what());
  }
}

Party::Party(const ibe::IdentityKey& key, std::string_view peer, ByteView context) {
  const ibe::Target target = ibe::target_of(key.master(), peer, KeyPurpose::agree);
  if (peer == key.identity()) throw std::invalid_argument("the peer must be another identity");
  const suites::SuiteInfo& suite = suites::suite_info(target.suite);
  const engines::AnyCurve& curve = suite.curve();
  const std::string tag = suite.tag(target.dst);
  const hash::Message other{tag, {}, target.identity, suite.hash_function()};

  with_stack_wiped([&] {
    state_ = std::make_unique<State>(State{suite,
                                           digest_of(key.master()),
                                           key.identity(),
                                           std::string(peer),
                                           {context.begin(), context.end()},
                                           curve.scalars.random()});
    const auto own =
        std::get<thesis::Tuple>(thesis::read_tuple(suite, suites::Role::signature, key.secret()));
    const bool is_first = state_->is_first();
    const engines::G1Point p = is_first ? own.g1[0] : thesis::identity_point(curve.g1, other);
    const engines::G2Point q = is_first ? thesis::identity_point(curve.g2, other) : own.g2[0];
    Bytes& offer = state_->offer = start_of(offer_magic);
    put_bytes(offer, state_->master);
    put_field(offer, view_of(key.identity()));
    put_field(offer, view_of(peer));
    put_field(offer, curve.gt.encoding(curve.pair(curve.g1.times(p, state_->exponent), q)));
  });
}

Party::Party(Party&&) noexcept = default;
Party& Party::operator=(Party&&) noexcept = default;
Party::~Party() = default;

const Bytes& Party::offer() const { return state_->offer; }

Bytes Party::confirmation(ByteView peer_offer) {
  State& state = *state_;
  state.begin(State::Step::offered);
  const engines::Scalar exponent = std::exchange(state.exponent, {});
  const GtElement received = state.read_offer(peer_offer);
  with_stack_wiped([&] {
    const engines::AnyTarget& gt = state.suite.curve().gt;
    Bytes shared = gt.encoding(gt.times(received, exponent));
    SecretBytes material(shared.begin(), shared.end());
    wipe(shared.data(), shared.size());
    put_field(material, state.is_first() ? state.offer : peer_offer);
    put_field(material, state.is_first() ? peer_offer : state.offer);
    put_bytes(material, state.context);
    state.keys.resize(3 * key_size);
    openssl::hkdf_sha256(state.keys, material, {}, view_of("pairgate key agreement 1"));
  });
  state.step = State::Step::confirmed;
  Bytes out = start_of(confirmation_magic);
  put_bytes(out, state.confirmation_of(state.is_first()));
  return out;
}

ByteView Party::session_key(ByteView peer_confirmation) {
  State& state = *state_;
  state.begin(State::Step::confirmed);
  const ByteView given = past_start(confirmation_magic, peer_confirmation, "a confirmation");
  const ByteView expected = state.confirmation_of(!state.is_first());
  if (given.size() != key_size || kernels::revealed(kernels::is_zero_bit(CRYPTO_memcmp(
                                      given.data(), expected.data(), key_size))) == 0) {
    throw AgreementError(
        "the peer has another session key: it lacks that identity's key, or has another context, "
        "or "
        "a message was changed");
  }
  state.step = State::Step::agreed;
  return ByteView(state.keys).first(key_size);
}

}  // namespace pairgate::agreement
