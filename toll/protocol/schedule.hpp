// The signed, append-only list of periods. docs/reference/formats.md describes it.
#pragma once

#include <memory>
#include <set>
#include <vector>

#include "protocol/tariff.hpp"
#include "token_list/signed_list.hpp"

namespace pairgate::toll {

inline constexpr std::string_view schedule_dst = "PAIRGATE-TOLL-SCHEDULE-V1";
inline constexpr Seconds period_grid = 5 * minute;
// For every period but the first.
inline constexpr Seconds least_notice = hour;

// Calls that change it throw KeyListError if a rule is broken. Copies share their periods, and a
// period's address lasts as long as any copy that has it.
class Schedule : public token_list::SignedList {
 public:
  Schedule();
  explicit Schedule(Bytes list_key);
  // Of encode(). Empty bytes give an empty schedule.
  static Schedule decode(std::string_view encoding);

  // Adds a period, or lowers one's tariff. The schedule is then unsigned.
  void append(std::string entry);
  // Takes the next page from a server, and returns whether the list is now whole and signed.
  bool extend(const v1::GetScheduleResponse& page);
  // Takes those of a holder's entries that are past this list's end. None is parsed unless the
  // signature covers it.
  void take_back(const v1::RestoreScheduleRequest& held);

  // For a server whose list is shorter: what it lacks. Throws KeyListError unless its list is a
  // signed start of this one.
  v1::RestoreScheduleRequest lacking_from(const v1::GetScheduleResponse& shorter) const;
  v1::GetScheduleResponse page(std::size_t start, std::size_t max_bytes) const;
  std::string encode() const;

  // Periods are numbered from 1 to this. The next four give the newest tariff, or null.
  std::uint32_t period_count() const { return static_cast<std::uint32_t>(periods_.size()); }
  const v1::Period* find(std::uint32_t number) const;
  const v1::Period* named(std::string_view name) const;
  const v1::Period* at(Seconds time) const;
  const v1::Period* newest() const { return find(period_count()); }
  // Of a period that it has. The period's own announce_time is that of its newest tariff.
  Seconds first_announce_time(std::uint32_t number) const { return announce_times_.at(number - 1); }

  // Throws std::invalid_argument unless append() would take it, keys aside.
  void check_terms(const v1::Period& period) const;

 private:
  void check_keys(const v1::Period& period) const;

  std::vector<std::shared_ptr<const std::string>> entries_;
  std::vector<std::shared_ptr<const v1::Period>> periods_;
  std::vector<Seconds> announce_times_;
  std::set<std::string> public_keys_;
};

}  // namespace pairgate::toll
