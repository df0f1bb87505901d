// The schedule, and each period's prices, traffic and totals.
#pragma once

#include "pairgate/toll/v1/operator.pb.h"
#include "toll_store/store.hpp"

namespace pairgate::toll::backend {

struct ScheduleEntry {
  std::string period;  // encoded
  Bytes signature;     // of the list up to here
  std::string key_name;
  Bytes list_key;
};

std::vector<ScheduleEntry> schedule_after(Snapshot db, std::size_t position);
// Both are empty until there is an entry.
struct ScheduleKey {
  std::string name;
  Bytes public_key;
};

ScheduleKey schedule_key(Snapshot db);
// False if the position is taken.
bool add_to_schedule(Transaction db, std::size_t position, const ScheduleEntry& entry);

struct ClassTerms {
  Money price = 0;
  std::string key_name;
};

ClassTerms class_terms(Snapshot db, std::uint32_t period, int index);
void add_classes(Transaction db, const v1::Period& period, std::span<const std::string> key_names);
// Of those that are not closed: the ones with a key whose name ends in "/unknown".
std::vector<std::uint32_t> periods_with_unknown_keys(Snapshot db);
void set_key_name(Transaction db, std::uint32_t period, int index, std::string_view name);
// Gives the period's classes, and its fines that are not posted, the amounts of its new tariff.
void apply_tariff(Transaction db, const v1::Period& period);

bool is_closed(Snapshot db, std::uint32_t period);
std::vector<std::uint32_t> closed_periods(Snapshot db);
std::vector<std::uint32_t> unclosed_periods(Snapshot db);
// Locks its ledger, and deletes its suspicions and whatever names one of its tokens.
void mark_closed(Transaction db, std::uint32_t period, Seconds now);
// How the reference starts, of a correction for a settlement that came back after the close.
std::string settlement_reference(std::uint32_t period);
// What those have added to each vehicle's debt.
std::vector<std::pair<std::int64_t, Money>> settlement_corrections(Snapshot db,
                                                                   std::uint32_t period);

// Of an hour.
void add_traffic(Transaction db, std::uint32_t period, Seconds start, const v1::Traffic& traffic);
// All but its state.
v1::PeriodReport period_report(Snapshot db, const v1::Period& period);

}  // namespace pairgate::toll::backend
