#include "toll_rules/signer_names.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/hex.hpp"
#include "base/packing.hpp"
#include "openssl/random.hpp"
#include "protocol/hashes.hpp"

namespace pairgate::toll::backend {
namespace {

constexpr std::string_view schedule_keys = "toll/schedule/";
// In hex digits.
constexpr std::size_t unmarked_digits = 12;
constexpr std::size_t position_digits = 4;
constexpr std::size_t terms_digits = 12;
constexpr std::size_t attempt_digits = 4;

// pairgated's limit.
constexpr std::size_t request_id_bytes = 64;
constexpr std::size_t enrol_time_bytes = 5;
// pairgated refuses an id that comes again with other messages, so a collision gains nothing.
constexpr std::size_t blinded_digest_bytes = 11;
// No index starts with this.
constexpr std::uint8_t settlement_tag = 0xff;
// No index has this bit in its first byte, which is here in an id.
constexpr std::uint8_t contested_bit = 0x40;
constexpr std::size_t index_offset = request_id_bytes - blinded_digest_bytes - 8;

std::string random_digits(std::size_t digits) {
  Bytes random(digits / 2);
  openssl::fill_random(random);
  return to_hex(random);
}

std::string own_schedule_keys(ByteView books_identity) {
  return std::string(schedule_keys) + to_hex(tagged_hash("books", {books_identity})).substr(0, 8);
}

std::string_view last_part(std::string_view name) { return name.substr(name.rfind('/') + 1); }

// The end of "toll/PERIOD/CLASS/HEX", or nothing.
std::string_view class_key_end(std::string_view name) {
  const std::string_view end = last_part(name);
  const bool fits = name.starts_with("toll/") && std::ranges::count(name, '/') == 3 &&
                    end.find_first_not_of("0123456789abcdef") == std::string_view::npos;
  return fits ? end : std::string_view();
}

Bytes id_start(const Requester& requester) {
  Bytes id = requester.vehicle;
  id.resize(Requester::vehicle_bytes);
  put_number(id, requester.enrol_time, enrol_time_bytes);
  put_bytes(id, requester.unit);
  return id;
}

}  // namespace

std::string new_schedule_key_name(ByteView books_identity) {
  return own_schedule_keys(books_identity) + random_digits(8);
}

bool is_schedule_key_of(std::string_view name, ByteView books_identity) {
  return name.starts_with(own_schedule_keys(books_identity));
}

AnnouncementMark AnnouncementMark::of(std::string schedule_key, const Schedule& before,
                                      const v1::Period& draft) {
  const Digest terms =
      tagged_hash("draft", {before.statement(), view_of(draft.SerializeAsString())});
  return {std::move(schedule_key), before.size() + 1, to_hex(terms).substr(0, terms_digits),
          random_digits(attempt_digits)};
}

std::optional<AnnouncementMark> AnnouncementMark::in(std::string_view key_name) {
  constexpr std::size_t fixed = position_digits + terms_digits + attempt_digits;
  const std::string_view end = class_key_end(key_name);
  if (end.size() < unmarked_digits + fixed) return std::nullopt;
  const std::string_view rest = end.substr(end.size() - fixed);
  return AnnouncementMark{fmt::format("{}{}", schedule_keys, end.substr(0, end.size() - fixed)),
                          number_in(from_hex<Bytes>(rest.substr(0, position_digits))),
                          std::string(rest.substr(position_digits, terms_digits)),
                          std::string(rest.substr(position_digits + terms_digits))};
}

std::string AnnouncementMark::key_name(const v1::Period& period,
                                       const std::string& class_name) const {
  return fmt::format("toll/{}/{}/{}{:04x}{}{}", period.name(), class_name, last_part(schedule_key),
                     position, terms, attempt);
}

bool is_unmarked_class_key(std::string_view name) {
  return class_key_end(name).size() == unmarked_digits;
}

std::string unknown_key_name(const v1::Period& period, const std::string& class_name) {
  return fmt::format("toll/{}/{}/unknown", period.name(), class_name);
}

bool is_unknown_key_name(std::string_view name) { return name.ends_with("/unknown"); }

std::string lowering_key_name(std::string_view schedule_key, std::size_t position) {
  return fmt::format("toll/lowered/{}.{}", last_part(schedule_key), position);
}

std::string settlements_key_name(std::string_view schedule_key, std::uint32_t period) {
  return fmt::format("toll/settled/{}.{}", last_part(schedule_key), period);
}

Bytes issuance_id(const Requester& requester, std::int64_t first_index, const Digest& blinded) {
  Bytes id = id_start(requester);
  put_number(id, first_index, 8);
  put_bytes(id, ByteView(blinded).first(blinded_digest_bytes));
  return id;
}

Bytes settlement_id(const Requester& requester, std::uint32_t period, const SettledCounts& counts) {
  Bytes id = id_start(requester);
  id.push_back(settlement_tag);
  put_number(id, period, 2);
  for (const std::int64_t count : {counts.issued, counts.refunded, counts.invalid, counts.seen})
    put_number(id, count, 4);
  return id;
}

ByteView messages_named(ByteView request_id) {
  return request_id.size() == request_id_bytes ? request_id.last(blinded_digest_bytes) : ByteView();
}

bool is_contested(ByteView request_id) {
  return request_id.size() == request_id_bytes && (request_id[index_offset] & contested_bit) != 0;
}

Bytes marked_id(Bytes request_id, bool as_contested) {
  if (request_id.size() == request_id_bytes && is_contested(request_id) != as_contested)
    request_id[index_offset] ^= contested_bit;
  return request_id;
}

std::optional<NamedRequest> request_named(ByteView request_id) {
  if (request_id.size() != request_id_bytes) return std::nullopt;
  Unpacker fields(request_id, "a request's id");
  const auto number = [&](std::size_t size) {
    return static_cast<std::int64_t>(fields.number(size));
  };
  NamedRequest named;
  put_bytes(named.requester.vehicle, fields.take(Requester::vehicle_bytes));
  named.requester.enrol_time = number(enrol_time_bytes);
  std::ranges::copy(fields.take(sizeof(Digest)), named.requester.unit.begin());
  const std::int64_t top = number(1);
  if (top == settlement_tag) {
    fields.take(2);  // the period, which only keeps ids apart
    named.settled = SettledCounts{number(4), number(4), number(4), number(4)};
    return named;
  }
  if (top >= 0x80) return std::nullopt;
  named.first_index = (top & ~contested_bit) << 56 | number(7);
  return named;
}

}  // namespace pairgate::toll::backend
