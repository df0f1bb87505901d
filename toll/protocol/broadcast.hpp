// What a vehicle sends on the road: one token in a datagram. See docs/reference/formats.md.
#pragma once

#include <optional>
#include <span>

#include "protocol/one_time_key.hpp"
#include "protocol/schedule.hpp"

namespace pairgate::toll {

inline constexpr std::size_t max_broadcast_bytes = 1024;

struct Broadcast {
  std::uint32_t period = 0;
  int class_index = 0;
  Seconds interval = 0;  // its start
  Seconds time = 0;
  Place place{};
  Digest r{};
  one_time::PublicKey key{};
  Bytes b{};  // empty in spot-record
  Bytes token_signature{};
  one_time::Signature signature{};  // by `key`, on all the above

  Bytes encode() const;
  // Nothing if it is junk. It checks no signature.
  static std::optional<Broadcast> decode(ByteView datagram);

  void sign(const one_time::Seed& seed);
  bool is_signed() const;

  // Its period, if that is listed, and has its class, its interval and the shape of its token.
  const v1::Period* period_in(const Schedule& schedule) const;
  // Of its token. `spot_secret` stands in for b in spot-record.
  Digest message(const v1::Period& listed, ByteView spot_secret = {}) const;
};

// Whether it says that it was sent near this reader, at about this time.
bool is_here_and_now(const v1::Period& period, const Broadcast& broadcast, Seconds time,
                     Place place);

// Of two broadcasts of one token: whether no one vehicle could honestly have sent both.
bool is_conflict(const v1::Period& period, const Broadcast& one, const Broadcast& other);
// The furthest that a vehicle can drive in this time, with no margin.
double metres_within(const v1::Period& period, Seconds time);

// The least that any interval within the clocks' tolerance costs at a reader.
std::uint32_t tokens_asked(const Schedule& schedule, Seconds time, Place place);

struct Judgement {
  v1::CaseKind suspicion = v1::CASE_KIND_UNSPECIFIED;  // or no_token, too_few or wrong_class
  std::uint32_t tokens = 0;  // the most of the right class in one interval
};

// Of a vehicle that passed a reader. `valid` are its broadcasts that verify, and are here and now.
// A class that the tariff lacks, or none, matches every class.
Judgement judge_passage(const Schedule& schedule, Seconds time, Place place,
                        std::string_view seen_class, std::span<const Broadcast* const> valid);

}  // namespace pairgate::toll
