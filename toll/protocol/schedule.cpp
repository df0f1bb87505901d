#include "protocol/schedule.hpp"

#include <algorithm>

namespace pairgate::toll {
namespace {

constexpr token_list::SignedList::Kind periods{schedule_dst, "the schedule",
                                               "this is another toll's server", ""};
constexpr std::size_t max_entries = 10'000;
constexpr std::size_t max_entry_bytes = 2 << 20;

// A list's hashes alone, so that its signature can be checked without its rules.
struct Hashes : token_list::SignedList {
  explicit Hashes(const SignedList& start) : SignedList(start) {}
  using SignedList::chain;
};

void require(bool holds, const char* rule) {
  if (!holds) throw std::invalid_argument(rule);
}

std::string without_tariff(v1::Period period) {
  period.clear_tariff();
  period.clear_announce_time();
  return period.SerializeAsString();
}

void check_lowering(const v1::Period& before, const v1::Period& after) {
  require(without_tariff(before) == without_tariff(after), "only a period's tariff can change");
  check_is_lower(before.tariff(), after.tariff());
}

void check_times(const v1::Period& period, const v1::Period* previous) {
  const Seconds start = period.start_time();
  const Seconds end = period.end_time();
  require(start >= 2 * day && start < year_10000 && end > start && end - start <= 366 * day,
          "a period must end after it starts, within 366 days");
  require(start % period_grid == 0 && end % period_grid == 0,
          "a period starts and ends on a multiple of five minutes");
  for (const v1::UtcOffset& offset : period.offsets())
    require(offset.seconds() > -day && offset.seconds() < day, "an offset from UTC is malformed");
  if (!previous) return;
  require(start >= previous->end_time(), "a period may not start before the one before it ends");
  require(period.announce_time() <= start - least_notice,
          "a period but the first must be announced an hour before its start");
}

}  // namespace

Schedule::Schedule() : SignedList(periods) {}
Schedule::Schedule(Bytes list_key) : Schedule() { set_list_key(std::move(list_key)); }

Schedule Schedule::decode(std::string_view encoding) {
  v1::GetScheduleResponse whole;
  Schedule schedule;
  if (!whole.ParseFromArray(encoding.data(), static_cast<int>(encoding.size())) ||
      !schedule.extend(whole))
    throw KeyListError("the saved schedule is damaged");
  return schedule;
}

void Schedule::check_terms(const v1::Period& period) const {
  require(size() < max_entries, "the schedule has its limit of 10,000 entries");
  check_tariff(period.tariff());
  if (const v1::Period* before = find(period.number())) {
    check_lowering(*before, period);
    return;
  }
  require(period.number() == period_count() + 1, "periods are numbered in order");
  require(is_plain_name(period.name()) && named(period.name()) == nullptr,
          "each period needs its own name, of 1 to 32 small letters, digits, - and _");
  require(period.scheme() != v1::SCHEME_UNSPECIFIED && v1::Scheme_IsValid(period.scheme()),
          "the scheme is unknown to this release");
  require(period.suite() == "g1-basic" || period.suite() == "rsa",
          "the suite must be g1-basic or rsa");
  require(period.slots() == most_tokens(period.tariff()), "its slots do not fit its tariff");
  check_times(period, newest());
  const v1::Period* first = find(1);
  require(first == nullptr || (first->tariff().currency() == period.tariff().currency() &&
                               first->tariff().decimals() == period.tariff().decimals()),
          "the currency and its decimals must be the first period's");
}

void Schedule::check_keys(const v1::Period& period) const {
  require(period.keys_size() == period.tariff().classes_size(), "each class has one key");
  std::set<std::string> own;
  for (const v1::ClassKey& key : period.keys()) {
    require(!public_keys_.contains(key.public_key()) && own.insert(key.public_key()).second,
            "no two periods or classes may have one key");
  }
}

void Schedule::append(std::string entry) {
  auto period = std::make_shared<v1::Period>();
  try {
    require(entry.size() <= max_entry_bytes && period->ParseFromString(entry), "it is malformed");
    check_terms(*period);
    if (!find(period->number())) check_keys(*period);
  } catch (const std::invalid_argument& rule) {
    throw KeyListError("entry " + std::to_string(size() + 1) +
                       " of the schedule breaks a rule: " + rule.what());
  }
  for (const v1::ClassKey& key : period->keys()) public_keys_.insert(key.public_key());
  if (!find(period->number())) announce_times_.push_back(period->announce_time());
  periods_.resize(std::max<std::size_t>(periods_.size(), period->number()));
  periods_[period->number() - 1] = period;
  chain(view_of(entry));
  entries_.push_back(std::make_shared<const std::string>(std::move(entry)));
}

bool Schedule::extend(const v1::GetScheduleResponse& page) {
  if (take_page(page, page.size(), [&](const std::string& entry) { append(entry); })) return true;
  if (page.entries().empty()) throw KeyListError("the schedule never ends");
  return false;
}

void Schedule::take_back(const v1::RestoreScheduleRequest& held) {
  if (held.start() > size() ||
      held.start() + static_cast<std::size_t>(held.entries_size()) <= size())
    throw KeyListError("the entries do not continue the schedule");
  const auto first = held.entries().begin() + static_cast<std::ptrdiff_t>(size() - held.start());
  Hashes whole(*this);
  for (auto entry = first; entry != held.entries().end(); ++entry) whole.chain(view_of(*entry));
  whole.accept(bytes_of(held.signature()));
  for (auto entry = first; entry != held.entries().end(); ++entry) append(*entry);
  accept(whole.signature());
}

v1::RestoreScheduleRequest Schedule::lacking_from(const v1::GetScheduleResponse& shorter) const {
  if (shorter.size() > 0 && bytes_of(shorter.list_key()) != list_key())
    throw KeyListError(
        "the schedule has another signer than before: this is another toll's server");
  Hashes start{Schedule(list_key())};
  v1::RestoreScheduleRequest lacking;
  for (const auto& entry : entries_) {
    if (start.size() < shorter.size()) {
      start.chain(view_of(*entry));
    } else {
      lacking.add_entries(*entry);
    }
  }
  start.accept(bytes_of(shorter.signature()));
  lacking.set_list_key(text_of(list_key()));
  lacking.set_start(shorter.size());
  lacking.set_signature(text_of(signature()));
  return lacking;
}

v1::GetScheduleResponse Schedule::page(std::size_t start, std::size_t max_bytes) const {
  v1::GetScheduleResponse out;
  out.set_list_key(text_of(list_key()));
  out.set_size(static_cast<std::uint32_t>(size()));
  for (std::size_t bytes = 0; start < size() && bytes < max_bytes; ++start) {
    out.add_entries(*entries_[start]);
    bytes += entries_[start]->size();
  }
  if (start >= size()) out.set_signature(text_of(signature()));
  return out;
}

std::string Schedule::encode() const { return page(0, SIZE_MAX).SerializeAsString(); }

const v1::Period* Schedule::find(std::uint32_t number) const {
  return number >= 1 && number <= periods_.size() ? periods_[number - 1].get() : nullptr;
}

const v1::Period* Schedule::named(std::string_view name) const {
  const auto found = std::find_if(periods_.begin(), periods_.end(),
                                  [&](const auto& period) { return period->name() == name; });
  return found == periods_.end() ? nullptr : found->get();
}

const v1::Period* Schedule::at(Seconds time) const {
  const auto found =
      std::partition_point(periods_.begin(), periods_.end(),
                           [&](const auto& period) { return period->end_time() <= time; });
  return found != periods_.end() && (*found)->start_time() <= time ? found->get() : nullptr;
}

}  // namespace pairgate::toll
