// What the toll calls its keys and its requests at pairgated. Books that have gone back in time
// learn from these names what they have lost. docs/reference/formats.md describes them.
#pragma once

#include <optional>
#include <string>

#include "protocol/schedule.hpp"

namespace pairgate::toll::backend {

// With a random end, so that no earlier attempt has it.
std::string new_schedule_key_name(ByteView books_identity);
bool is_schedule_key_of(std::string_view name, ByteView books_identity);

// How the names of one announcement's keys end.
struct AnnouncementMark {
  std::string schedule_key;  // its name
  std::size_t position = 0;  // of the entry, from 1
  std::string terms;         // a short digest of the entry without its keys, and of those before it
  std::string attempt;       // random

  static AnnouncementMark of(std::string schedule_key, const Schedule& before,
                             const v1::Period& draft);
  // Nothing if it is not the name of a class's key, or is one from before names had marks.
  static std::optional<AnnouncementMark> in(std::string_view key_name);

  std::string key_name(const v1::Period& period, const std::string& class_name) const;
};

bool is_unmarked_class_key(std::string_view name);
// Stands in the books until pairgated's list shows the key's real name.
std::string unknown_key_name(const v1::Period& period, const std::string& class_name);
bool is_unknown_key_name(std::string_view name);
// A key that does nothing but show that this entry lowered a tariff.
std::string lowering_key_name(std::string_view schedule_key, std::size_t position);
// A token key whose record of issuance has one request for each settlement of the period.
std::string settlements_key_name(std::string_view schedule_key, std::uint32_t period);

// Whom a request is for.
struct Requester {
  static constexpr std::size_t vehicle_bytes = 8;

  Bytes vehicle;  // its public id, of which a request's id has the start
  Seconds enrol_time = 0;
  Digest unit{};
};

// A settled bill's tokens.
struct SettledCounts {
  std::int64_t issued = 0;
  std::int64_t refunded = 0;
  std::int64_t invalid = 0;
  std::int64_t seen = 0;
};

// pairgated lists ids in byte order: by vehicle, the earlier unit first, and settlements last.
Bytes issuance_id(const Requester& requester, std::int64_t first_index, const Digest& blinded);
Bytes settlement_id(const Requester& requester, std::uint32_t period, const SettledCounts& counts);
// The start of the digest of an issuance's blinded messages, or nothing.
ByteView messages_named(ByteView request_id);
// An issuance that is delivered in spite of a rival is recorded once more, under a marked id.
bool is_contested(ByteView request_id);
Bytes marked_id(Bytes request_id, bool as_contested);

struct NamedRequest {
  Requester requester;
  std::int64_t first_index = 0;
  std::optional<SettledCounts> settled{};
};

// Nothing if it is no id of those two.
std::optional<NamedRequest> request_named(ByteView request_id);

}  // namespace pairgate::toll::backend
