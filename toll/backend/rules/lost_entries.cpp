#include "toll_rules/lost_entries.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "toll_rules/billing.hpp"
#include "toll_rules/handlers.hpp"
#include "toll_rules/signer_names.hpp"
#include "toll_store/periods.hpp"
#include "toll_store/receipts.hpp"
#include "toll_store/recovery.hpp"

namespace pairgate::toll::backend {
namespace {

Refusal schedule_mismatch(const std::string& why) {
  return not_now("SCHEDULE_MISMATCH", "this toll takes back no such entries: " + why);
}

// Tells this toll's announcements from those of others that use the same pairgated.
class OwnMarks {
 public:
  explicit OwnMarks(Snapshot db) : list_(schedule_key(db).name), identity_(identity_of(db)) {}

  std::optional<AnnouncementMark> in(const TokenKey& key) const {
    auto mark = AnnouncementMark::in(key.key_name);
    const bool is_own = mark && (list_.empty() ? is_schedule_key_of(mark->schedule_key, identity_)
                                               : mark->schedule_key == list_);
    return is_own ? mark : std::nullopt;
  }

  const std::string& list() const { return list_; }

 private:
  std::string list_;
  Bytes identity_;
};

OwnMarks own_marks(Context& context) {
  return context.store.read([](Snapshot db) { return OwnMarks(db); });
}

// An earlier release's key says nothing of its toll, so any that is newer than the schedule counts.
bool has_newer_unmarked_key(const Schedule& schedule, std::span<const TokenKey> keys) {
  std::set<Bytes> listed;
  Seconds newest = 0;
  for (std::uint32_t number = 1; number <= schedule.period_count(); ++number) {
    newest = std::max(newest, schedule.find(number)->announce_time());
    for (const v1::ClassKey& key : schedule.find(number)->keys())
      listed.insert(bytes_of(key.public_key()));
  }
  return std::ranges::any_of(keys, [&](const TokenKey& key) {
    return is_unmarked_class_key(key.key_name) && !listed.contains(key.public_key) &&
           key.announce_time.time_since_epoch().count() >= newest;
  });
}

// For books from before their first announcement.
std::string name_of_list_key(Context& context, const Bytes& list_key) {
  const OwnMarks marks = own_marks(context);
  std::set<std::string> names;
  bool has_unmarked = false;
  for (const TokenKey& key : context.signer.token_keys().keys) {
    if (const auto mark = marks.in(key)) names.insert(mark->schedule_key);
    has_unmarked = has_unmarked || is_unmarked_class_key(key.key_name);
  }
  // What an earlier release announced leads to no name, so only a grant of keys.read finds it.
  if (has_unmarked && context.store.read(epoch_of) != 0) {
    for (const StoredKey& key : context.signer.list_keys("toll/schedule/")) {
      if (key.versions.front().public_key == list_key) names.insert(key.name);
    }
  }
  for (const std::string& name : names) {
    if (ReceiptKey::derive(context.signer, name, list_key)) return name;
  }
  throw schedule_mismatch("pairgated holds no such key for it");
}

// A settlement that came back after the close is in no bill, but in corrections at the old price.
void lower_corrections(Transaction db, const v1::Period& period, Seconds now) {
  for (const auto& [id, amount] : settlement_corrections(db, period.number())) {
    const auto vehicle = find_vehicle(db, id);
    if (!vehicle) continue;
    const int index = class_index(period.tariff(), vehicle->unit.vehicle_class()).value_or(0);
    const Money before = class_terms(db, period.number(), index).price;
    const Money after = period.tariff().classes(index).price();
    if (before == after) continue;
    const Money more = amount / before * (after - before);
    post(db,
         {now, v1::ENTRY_KIND_CORRECTION, 0, vehicle->unit.account(), id, vehicle->unit.plate(),
          fmt::format("{}{}, at {}", settlement_reference(period.number()), id, after),
          "the tariff had been lowered"},
         {{book::account, more}, {book::corrections, -more}});
  }
}

// Bills that were made without the lower price get the difference back.
void lower_again(Transaction db, const v1::Period& period, Seconds now) {
  if (is_closed(db, period.number())) lower_corrections(db, period, now);
  const std::vector<StoredBill> made = charged_bills(db, period.number());
  apply_tariff(db, period);
  for (const StoredBill& bill : made) post_change(db, bill, "the tariff had been lowered", now);
}

void announce_again(Transaction db, Store& store, const v1::Period& period) {
  std::vector<std::string> names;
  for (const v1::VehicleClass& each : period.tariff().classes())
    names.push_back(unknown_key_name(period, each.name()));
  add_classes(db, period, names);
  store.create_sightings(db, period.number());
  mark_uncompared(db, period.number());
}

void add_lost_entries(Transaction db, Store& store, const Schedule& before, const Schedule& after,
                      const std::string& key_name, Seconds now) {
  std::size_t position = before.size();
  std::uint32_t periods = before.period_count();
  const v1::GetScheduleResponse lost = after.page(position, SIZE_MAX);
  for (const std::string& entry : lost.entries()) {
    ++position;
    // Only the last signature is ever read.
    const Bytes signature = position == after.size() ? after.signature() : Bytes();
    if (!add_to_schedule(db, position, {entry, signature, key_name, after.list_key()}))
      throw schedule_changed();
    v1::Period period;
    std::ignore = period.ParseFromString(entry);
    const bool is_new = period.number() > periods;
    periods = std::max(periods, period.number());
    if (is_new) {
      announce_again(db, store, period);
    } else {
      lower_again(db, period, now);
    }
    report(db,
           {v1::FINDING_KIND_SCHEDULE, period.name(), period.number(), 1,
            is_new ? "its announcement is taken back" : "its lower tariff is taken back"},
           now);
  }
  // Only now is it known which keys to look at.
  if (before.size() == 0) mark_uncompared(db, 0);
  if (before.size() < shown_schedule_size(db) && after.size() >= shown_schedule_size(db))
    report(db, {v1::FINDING_KIND_FOR_OPERATOR, "the schedule", 0, 0, "nothing is missing now"},
           now);
}

}  // namespace

Refusal schedule_changed() {
  return {Code::unavailable,
          "SCHEDULE_CHANGED",
          "the schedule changed meanwhile",
          {},
          std::chrono::milliseconds(100)};
}

// The toll may sign with its keys, but not list them.
bool was_lowering(const Client& signer, const std::string& schedule_key, std::size_t position) try {
  signer.sign(lowering_key_name(schedule_key, position), {}, 1);
  return true;
} catch (const ServiceError& error) {
  if (error.reason() == "KEY_NOT_FOUND") return false;
  if (error.reason() == "KEY_DISABLED" || error.reason() == "KEY_DESTROYED") return true;
  throw;
}

std::size_t schedule_size_shown_by(Context& context, std::span<const TokenKey> keys) {
  const auto schedule = context.schedule();
  const OwnMarks marks = own_marks(context);
  std::size_t size = schedule->size() + (has_newer_unmarked_key(*schedule, keys) ? 1 : 0);
  for (const TokenKey& key : keys) {
    if (const auto mark = marks.in(key)) size = std::max(size, mark->position);
  }
  while (!marks.list().empty() && was_lowering(context.signer, marks.list(), size + 1)) ++size;
  return size;
}

void note_schedule_size(Transaction db, const Schedule& schedule, std::size_t shown, Seconds now) {
  set_shown_schedule_size(db, shown);
  if (shown <= schedule.size()) return;
  report(db,
         {v1::FINDING_KIND_FOR_OPERATOR, "the schedule", 0, stored(shown - schedule.size()),
          "pairgated's keys show lost entries, which a unit or a reader that has them gives back"},
         now);
}

void require_none_missing(Snapshot db, const Schedule& schedule) {
  const std::size_t shown = shown_schedule_size(db);
  if (shown <= schedule.size()) return;
  throw not_now(
      "ENTRY_MISSING",
      fmt::format("pairgated's keys show that the schedule had {} entries, and the books have {}. "
                  "Another in their place would lock out whoever holds them. Wait for a unit or a "
                  "reader to give them back, or repeat the lost announcement on the same terms; "
                  "if nobody has fetched them, add --abandon-lost",
                  shown, schedule.size()));
}

bool has_unnamed_keys(Context& context) {
  return !context.store.read(periods_with_unknown_keys).empty();
}

void name_keys(Context& context, std::span<const TokenKey> keys) {
  const std::vector<std::uint32_t> unnamed = context.store.read(periods_with_unknown_keys);
  const auto schedule = context.schedule();
  for (const std::uint32_t number : unnamed) {
    const v1::Period& period = period_of(*schedule, number);
    for (int i = 0; i < period.keys_size(); ++i) {
      const auto key =
          std::ranges::find(keys, bytes_of(period.keys(i).public_key()), &TokenKey::public_key);
      const auto is_unnamed = [&](Snapshot db) {
        return is_unknown_key_name(class_terms(db, number, i).key_name);
      };
      if (key == keys.end() || !context.store.read(is_unnamed)) continue;
      context.store.write(everything, [&](Transaction db) {
        set_key_name(db, number, i, key->key_name);
        mark_uncompared(db, number);
      });
    }
  }
}

v1::RestoreScheduleResponse restore_schedule(Context& context,
                                             const v1::RestoreScheduleRequest& request) {
  const auto before = context.schedule();
  require(request.start() <= before->size(), "the entries start past the schedule's end");
  const Bytes list_key = bytes_of(request.list_key());
  if (before->size() > 0 && list_key != before->list_key())
    throw schedule_mismatch("they are another toll's");
  if (request.start() + static_cast<std::size_t>(request.entries_size()) <= before->size())
    return {};

  const std::string key_name = before->size() == 0 ? name_of_list_key(context, list_key)
                                                   : context.store.read(schedule_key).name;
  Schedule after = before->size() == 0 ? Schedule(list_key) : *before;
  try {
    after.take_back(request);
  } catch (const KeyListError& error) {
    throw schedule_mismatch(error.what());
  }
  notice_setback(context, 0, "a unit or a reader holds entries that the schedule has lost");
  const Seconds now = context.now();
  context.store.write(
      everything,
      [&](Transaction db) { add_lost_entries(db, context.store, *before, after, key_name, now); },
      Store::Use::long_write);
  v1::RestoreScheduleResponse response;
  response.set_added(static_cast<std::uint32_t>(after.size() - before->size()));
  return response;
}

}  // namespace pairgate::toll::backend
