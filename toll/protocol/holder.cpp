#include "protocol/holder.hpp"

#include "base/packing.hpp"
#include "openssl/hkdf.hpp"
#include "pairgate/blind.hpp"
#include "protocol/hashes.hpp"

namespace pairgate::toll {

std::uint64_t first_index_of(const v1::Period& period, Seconds interval) {
  return static_cast<std::uint64_t>((interval - period.start_time()) / interval_length(period)) *
         period.slots();
}

std::string unit_key(ByteView seed) {
  Wiped<Digest> key;
  openssl::hkdf_sha256(key.value, seed, view_of("pairgate toll 1"), view_of("unit key"));
  return text_of(key.value);
}

Holder::Holder(ByteView seed, v1::Unit unit, v1::Period period)
    : seed_(seed.begin(), seed.end()), unit_(std::move(unit)), period_(std::move(period)) {
  const auto index = class_index(period_.tariff(), unit_.vehicle_class());
  if (!index)
    throw std::invalid_argument("the period \"" + period_.name() + "\" lacks this vehicle's class");
  class_index_ = *index;
}

void Holder::derive(std::uint64_t index, Secrets& out) const {
  static_assert(std::has_unique_object_representations_v<Secrets>);
  Bytes info = bytes_of("pairgate toll 1 token");
  put_number(info, index, 8);
  openssl::hkdf_sha256({reinterpret_cast<std::uint8_t*>(&out), sizeof out}, seed_,
                       view_of(period_.keys(class_index_).public_key()), info);
}

Issued Holder::issue(const Link& link, std::uint64_t first_index, std::size_t count) const {
  Issued issued;
  WipedVector<blind::Draft> drafts;
  drafts.reserve(count);
  for (std::uint64_t index = first_index; index < first_index + count; ++index) {
    Wiped<Secrets> secrets;
    derive(index, secrets.value);
    HeldToken& token = issued.tokens.emplace_back(HeldToken{.index = index});
    token.key = one_time::public_key(secrets.value.key);
    const bool is_timed = period_.scheme() == v1::SCHEME_TIME_BOUND && period_.slots() > 0;
    const auto intervals = static_cast<Seconds>(is_timed ? index / period_.slots() : 0);
    token.a = hash_a(period_.scheme(), secrets.value.r, token.key,
                     period_.start_time() + intervals * interval_length(period_));
    token.message = message_of(token.a, hash_b(period_.scheme(), unit_, secrets.value.s));
    drafts.push_back({token.message, secrets.value.blinding});
  }

  const v1::ClassKey& listed = period_.keys(class_index_);
  const blind::PublicKey key{period_.suite() == "rsa" ? Suite::rsa : Suite::g1_basic,
                             {},
                             bytes_of(listed.public_key()),
                             bytes_of(listed.unblinding_key())};
  v1::IssueTokensRequest request;
  request.set_unit_key(unit_key(seed_));
  request.set_period(period_.number());
  request.set_first_index(first_index);
  try {
    for (const Bytes& message : blind::blind(key, drafts))
      request.add_blinded_messages(text_of(message));
  } catch (const std::invalid_argument& fault) {
    throw KeyListError("the key of \"" + period_.name() + "\" is unsound: " + fault.what());
  }

  const auto response = link.call<v1::IssueTokensResponse>(request);
  std::vector<Bytes> replies;
  for (const std::string& each : response.blind_signatures()) replies.push_back(bytes_of(each));
  try {
    std::vector<Bytes> signatures = blind::finish(key, drafts, replies);
    for (std::size_t i = 0; i < count; ++i) issued.tokens[i].signature = std::move(signatures[i]);
  } catch (const std::invalid_argument& fault) {
    throw link.bad_response(std::string("gave tokens of which none was kept: ") + fault.what());
  }
  issued.repeat = response.repeat();
  issued.receipt = response.receipt();
  return issued;
}

Broadcast Holder::broadcast(const HeldToken& token, Seconds time, Place place) const {
  Wiped<Secrets> secrets;
  derive(token.index, secrets.value);
  Broadcast out{period_.number(),
                class_index_,
                interval_at(period_, time),
                time,
                place,
                secrets.value.r,
                token.key,
                {},
                token.signature};
  if (period_.scheme() != v1::SCHEME_SPOT_RECORD)
    put_bytes(out.b, hash_b(period_.scheme(), unit_, secrets.value.s));
  out.sign(secrets.value.key);
  return out;
}

v1::ReturnedToken Holder::returned(const HeldToken& token) const {
  v1::ReturnedToken out;
  out.set_a(text_of(token.a));
  out.set_signature(text_of(token.signature));
  if (period_.scheme() == v1::SCHEME_SPOT_RECORD) return out;
  Wiped<Secrets> secrets;
  derive(token.index, secrets.value);
  out.set_s(text_of(secrets.value.s));
  return out;
}

}  // namespace pairgate::toll
