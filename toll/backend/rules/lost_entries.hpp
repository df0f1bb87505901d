// Entries that the schedule has lost: what pairgated's keys show of them, and taking them back.
#pragma once

#include "toll_rules/context.hpp"

namespace pairgate::toll::backend {

// For a write that finds its position taken.
Refusal schedule_changed();

// How many entries the schedule has had, at least, by pairgated's token keys and other keys.
std::size_t schedule_size_shown_by(Context& context, std::span<const TokenKey> keys);
// Whether pairgated has the key which shows that the entry at this position lowered a tariff.
bool was_lowering(const Client& signer, const std::string& schedule_key, std::size_t position);
// Keeps that size, and reports it if the schedule is shorter.
void note_schedule_size(Transaction db, const Schedule& schedule, std::size_t shown, Seconds now);
// Throws ENTRY_MISSING if another entry at the schedule's end might fork it.
void require_none_missing(Snapshot db, const Schedule& schedule);

// An entry that is taken back has its keys, but not their names, which pairgated's list gives.
bool has_unnamed_keys(Context& context);
void name_keys(Context& context, std::span<const TokenKey> keys);

}  // namespace pairgate::toll::backend
