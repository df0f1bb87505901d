#include "protocol/broadcast.hpp"

#include <algorithm>
#include <map>

#include "base/packing.hpp"
#include "protocol/hashes.hpp"

namespace pairgate::toll {
namespace {

constexpr std::string_view magic = "PGB\x01";

Bytes signed_part(const Broadcast& broadcast) {
  Bytes out = bytes_of(magic);
  put_number(out, broadcast.period, 4);
  put_number(out, broadcast.class_index, 1);
  put_number(out, broadcast.interval, 5);
  put_number(out, broadcast.time, 5);
  put_number(out, static_cast<std::uint32_t>(broadcast.place.latitude_e7), 4);
  put_number(out, static_cast<std::uint32_t>(broadcast.place.longitude_e7), 4);
  put_bytes(out, broadcast.r);
  put_bytes(out, broadcast.key);
  put_field(out, broadcast.b);
  put_field(out, broadcast.token_signature);
  return out;
}

Digest digest_of(const Broadcast& broadcast) {
  return tagged_hash("broadcast", {signed_part(broadcast)});
}

}  // namespace

Bytes Broadcast::encode() const {
  Bytes out = signed_part(*this);
  put_bytes(out, signature);
  return out;
}

std::optional<Broadcast> Broadcast::decode(ByteView datagram) {
  if (datagram.size() > max_broadcast_bytes || datagram.size() < magic.size() ||
      text_of(datagram.first(magic.size())) != magic)
    return std::nullopt;
  Unpacker in(datagram.subspan(magic.size()), "");
  const auto fill = [&](auto& array) {
    std::copy_n(in.take(array.size()).begin(), array.size(), array.begin());
  };
  try {
    Broadcast out{
        static_cast<std::uint32_t>(in.number(4)),
        static_cast<int>(in.number(1)),
        static_cast<Seconds>(in.number(5)),
        static_cast<Seconds>(in.number(5)),
        {static_cast<std::int32_t>(in.number(4)), static_cast<std::int32_t>(in.number(4))}};
    fill(out.r);
    fill(out.key);
    put_bytes(out.b, in.field());
    put_bytes(out.token_signature, in.field());
    fill(out.signature);
    in.expect_end();
    if (!out.place.is_on_earth()) return std::nullopt;
    return out;
  } catch (const std::invalid_argument&) {
    return std::nullopt;
  }
}

void Broadcast::sign(const one_time::Seed& seed) {
  signature = one_time::sign(seed, digest_of(*this));
}

bool Broadcast::is_signed() const { return one_time::verify(key, digest_of(*this), signature); }

const v1::Period* Broadcast::period_in(const Schedule& schedule) const {
  const v1::Period* listed = schedule.at(time);
  if (!listed || listed->number() != period || class_index >= listed->keys_size()) return nullptr;
  const std::size_t b_size = listed->scheme() == v1::SCHEME_SPOT_RECORD ? 0 : sizeof(Digest);
  return interval == interval_at(*listed, time) && b.size() == b_size ? listed : nullptr;
}

Digest Broadcast::message(const v1::Period& listed, ByteView spot_secret) const {
  return message_of(hash_a(listed.scheme(), r, key, interval),
                    listed.scheme() == v1::SCHEME_SPOT_RECORD ? spot_secret : ByteView(b));
}

bool is_here_and_now(const v1::Period& period, const Broadcast& broadcast, Seconds time,
                     Place place) {
  return std::abs(broadcast.time - time) <= clock_tolerance(period) &&
         metres_between(broadcast.place, place) <= period.tariff().allowances().reach_metres();
}

double metres_within(const v1::Period& period, Seconds time) {
  return period.tariff().allowances().top_speed_kmh() / 3.6 * static_cast<double>(time);
}

bool is_conflict(const v1::Period& period, const Broadcast& one, const Broadcast& other) {
  // Times are cut to the second, and either position may be off.
  return one.interval != other.interval ||
         metres_between(one.place, other.place) >
             metres_within(period, std::abs(one.time - other.time) + 1) +
                 2.0 * period.tariff().allowances().margin_metres();
}

std::uint32_t tokens_asked(const Schedule& schedule, Seconds time, Place place) {
  const v1::Period* period = schedule.at(time);
  if (!period) return 0;
  std::uint32_t least = UINT32_MAX;
  for (const Seconds at : {time - clock_tolerance(*period), time + clock_tolerance(*period)}) {
    const v1::Period* then = schedule.at(at);
    if (!then) return 0;
    least =
        std::min(least, tokens_due(*then, at, place, then->tariff().allowances().margin_metres()));
  }
  return least;
}

Judgement judge_passage(const Schedule& schedule, Seconds time, Place place,
                        std::string_view seen_class, std::span<const Broadcast* const> valid) {
  Judgement judgement;
  std::map<Seconds, std::set<std::pair<Digest, one_time::PublicKey>>> by_interval;
  for (const Broadcast* each : valid) {
    const auto seen = class_index(schedule.find(each->period)->tariff(), seen_class);
    if (seen && *seen != each->class_index) continue;
    auto& tokens = by_interval[each->interval];
    tokens.emplace(each->r, each->key);
    judgement.tokens = std::max(judgement.tokens, static_cast<std::uint32_t>(tokens.size()));
  }
  if (judgement.tokens >= tokens_asked(schedule, time, place)) return judgement;
  if (judgement.tokens > 0) {
    judgement.suspicion = v1::CASE_KIND_TOO_FEW;
  } else {
    judgement.suspicion = valid.empty() ? v1::CASE_KIND_NO_TOKEN : v1::CASE_KIND_WRONG_CLASS;
  }
  return judgement;
}

}  // namespace pairgate::toll
