#include "protocol/tariff.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "protocol/names.hpp"

namespace pairgate::toll {
namespace {

constexpr std::uint32_t minutes_in_a_day = day / minute;
constexpr std::uint32_t max_tokens = 16;
constexpr Money max_price = 1'000'000'000;
constexpr Money max_fine = 100 * max_price;
constexpr std::int64_t widest_zone_e7 = 100'000'000;

// Monday is 0.
std::uint32_t tokens_at(const v1::Zone& zone, std::uint32_t weekday, std::uint32_t minute_of_day) {
  for (const v1::Rate& rate : zone.rates()) {
    if ((rate.days() >> weekday & 1) != 0 && minute_of_day >= rate.from_minute() &&
        minute_of_day < rate.until_minute())
      return rate.tokens();
  }
  return zone.tokens();
}

void require(bool holds, const std::string& rule) {
  if (!holds) throw std::invalid_argument(rule);
}

void require_range(const char* what, std::int64_t value, std::int64_t least, std::int64_t most) {
  require(value >= least && value <= most,
          fmt::format("{} must be from {} to {}", what, least, most));
}

void check_zone(const v1::Zone& zone) {
  require(!zone.name().empty() && zone.name().size() <= 64 && is_text(zone.name()),
          "a zone's name is 1 to 64 bytes of text");
  const std::string about = "zone \"" + zone.name() + "\": ";
  require(zone.outline_size() >= 3, about + "an outline needs three corners");
  const Place first = Place::of(zone.outline(0));
  for (const v1::Position& position : zone.outline()) {
    const Place corner = Place::of(position);
    require(corner.is_on_earth(), about + "a corner is out of range");
    const std::int64_t east = std::abs(std::int64_t{corner.longitude_e7} - first.longitude_e7);
    require(std::abs(std::int64_t{corner.latitude_e7} - first.latitude_e7) <= widest_zone_e7 &&
                std::min(east, 36 * widest_zone_e7 - east) <= widest_zone_e7,
            about + "its corners are over 10 degrees apart");
  }
  require(zone.tokens() <= max_tokens, about + "an interval costs at most 16 tokens");
  require(zone.rates_size() <= 64, about + "it has over 64 rates");
  for (const v1::Rate& rate : zone.rates()) {
    require(rate.tokens() <= max_tokens, about + "an interval costs at most 16 tokens");
    require(rate.days() > 0 && rate.days() < 128 && rate.from_minute() < rate.until_minute() &&
                rate.until_minute() <= minutes_in_a_day,
            about + "a rate needs some days, and must end after it starts, by 24:00");
  }
}

void check_allowances(const v1::Allowances& given) {
  require_range("the upload allowance, in seconds,", given.upload_seconds(), minute, 60 * day);
  require_range("settlement, in seconds,", given.settlement_seconds(), minute, 90 * day);
  require_range("the appeal window, in seconds,", given.appeal_seconds(), minute, 730 * day);
  require_range("the suspicions for a case", given.suspicions(), 2, 100);
  require_range("a suspicion's life, in seconds,", given.suspicion_seconds(), minute, 366 * day);
  require_range("the clock allowance, in seconds,", given.clock_seconds(), 1, 10);
  require_range("a reader's reach, in metres,", given.reach_metres(), 10, 5000);
  require_range("the margin, in metres,", given.margin_metres(), 1, 1000);
  require_range("the top speed, in km/h,", given.top_speed_kmh(), 50, 1000);
}

// What a lower tariff may not change.
std::string fixed_part(v1::Tariff tariff) {
  tariff.clear_fines();
  tariff.clear_heard_share();
  for (v1::VehicleClass& each : *tariff.mutable_classes()) each.clear_price();
  for (v1::Zone& zone : *tariff.mutable_zones()) {
    zone.clear_tokens();
    zone.clear_rates();
  }
  return tariff.SerializeAsString();
}

bool is_nowhere_dearer(const v1::Zone& before, const v1::Zone& after) {
  std::set<std::uint32_t> changes{0};
  for (const v1::Zone* zone : {&before, &after}) {
    for (const v1::Rate& rate : zone->rates())
      changes.insert({rate.from_minute(), rate.until_minute() % minutes_in_a_day});
  }
  for (std::uint32_t weekday = 0; weekday < 7; ++weekday) {
    for (const std::uint32_t at : changes) {
      if (tokens_at(after, weekday, at) > tokens_at(before, weekday, at)) return false;
    }
  }
  return true;
}

constexpr std::array fined_kinds{v1::CASE_KIND_CONFLICT,      v1::CASE_KIND_FALSE_RETURN,
                                 v1::CASE_KIND_BLOCKED_TOKEN, v1::CASE_KIND_NO_TOKEN,
                                 v1::CASE_KIND_TOO_FEW,       v1::CASE_KIND_WRONG_CLASS,
                                 v1::CASE_KIND_SHARED_TOKEN};

}  // namespace

Seconds interval_length(const v1::Period& period) {
  return period.scheme() == v1::SCHEME_TIME_BOUND ? 5 * minute : minute;
}

Seconds interval_at(const v1::Period& period, Seconds time) {
  return time - time % interval_length(period);
}

Seconds settlement_start(const v1::Period& period) {
  return period.end_time() + period.tariff().allowances().upload_seconds();
}

Seconds settlement_deadline(const v1::Period& period) {
  return settlement_start(period) + period.tariff().allowances().settlement_seconds();
}

Seconds clock_tolerance(const v1::Period& period) {
  return Seconds{2} * period.tariff().allowances().clock_seconds();
}

std::uint32_t tokens_due(const v1::Period& period, Seconds time, Place place,
                         double margin_metres) {
  const Seconds start = interval_at(period, time);
  Seconds local = start;
  for (const v1::UtcOffset& offset : period.offsets()) {
    if (offset.start_time() <= start) local = start + offset.seconds();
  }
  // 1970 began on a Thursday.
  const auto weekday = static_cast<std::uint32_t>((local / day + 3) % 7);
  const auto minute_of_day = static_cast<std::uint32_t>(local % day / minute);
  std::uint32_t due = 0;
  for (const v1::Zone& zone : period.tariff().zones()) {
    const std::uint32_t tokens = tokens_at(zone, weekday, minute_of_day);
    if (tokens > due && is_inside(zone, place, margin_metres)) due = tokens;
  }
  return due;
}

std::uint32_t most_tokens(const v1::Tariff& tariff) {
  std::uint32_t most = 0;
  for (const v1::Zone& zone : tariff.zones()) {
    most = std::max(most, zone.tokens());
    for (const v1::Rate& rate : zone.rates()) most = std::max(most, rate.tokens());
  }
  return most;
}

std::optional<int> class_index(const v1::Tariff& tariff, std::string_view name) {
  const std::string wanted = lower_case(name);
  for (int i = 0; i < tariff.classes_size(); ++i) {
    if (tariff.classes(i).name() == wanted) return i;
  }
  return std::nullopt;
}

Money fine_for(const v1::Tariff& tariff, v1::CaseKind kind) {
  const v1::Fines& fines = tariff.fines();
  const std::array<Money, 8> by_kind{0,
                                     fines.conflict(),
                                     fines.false_return(),
                                     fines.blocked_token(),
                                     fines.no_token(),
                                     fines.too_few(),
                                     fines.wrong_class(),
                                     fines.shared_token()};
  return by_kind.at(kind);
}

bool is_plain_name(std::string_view name) {
  return !name.empty() && name.size() <= 32 &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") == std::string_view::npos;
}

void check_tariff(const v1::Tariff& tariff) {
  require(tariff.ByteSizeLong() <= max_tariff_bytes, "a tariff has at most 1 MiB, encoded");
  require(tariff.currency().size() == 3 && tariff.currency().find_first_not_of(
                                               "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == std::string::npos,
          "the currency is three capital letters");
  require_range("the decimals", tariff.decimals(), 0, 4);
  require(tariff.time_zone().size() <= 64 && is_text(tariff.time_zone()),
          "the time zone is malformed");
  require_range("the number of classes", tariff.classes_size(), 1, 16);
  std::set<std::string> names;
  for (const v1::VehicleClass& each : tariff.classes()) {
    require(is_plain_name(each.name()) && names.insert(each.name()).second,
            "each class needs its own name, of 1 to 32 small letters, digits, - and _");
    require_range("a price, in minor units,", each.price(), 0, max_price);
  }
  require_range("the number of zones", tariff.zones_size(), 1, 4096);
  for (const v1::Zone& zone : tariff.zones()) check_zone(zone);
  for (const v1::CaseKind kind : fined_kinds)
    require_range("a fine, in minor units,", fine_for(tariff, kind), 0, max_fine);
  check_allowances(tariff.allowances());
  require(tariff.heard_share() >= 1e-6 && tariff.heard_share() <= 1,
          "the share of tokens that is heard must be above 0, and at most 1");
}

void check_is_lower(const v1::Tariff& before, const v1::Tariff& after) {
  require(fixed_part(before) == fixed_part(after),
          "only a published tariff's prices, tokens and fines can change");
  for (int i = 0; i < before.classes_size(); ++i) {
    require(after.classes(i).price() <= before.classes(i).price(),
            "it raises the price of \"" + before.classes(i).name() + '"');
  }
  for (int i = 0; i < before.zones_size(); ++i) {
    require(is_nowhere_dearer(before.zones(i), after.zones(i)),
            "it raises the tokens of \"" + before.zones(i).name() + "\" at some time");
  }
  for (const v1::CaseKind kind : fined_kinds)
    require(fine_for(after, kind) <= fine_for(before, kind),
            "it raises the fine for " + name_of(kind));
}

std::vector<std::string> weak_fines(const v1::Tariff& tariff) {
  Money price = 0;
  for (const v1::VehicleClass& each : tariff.classes()) price = std::max(price, each.price());
  const double share = tariff.heard_share();
  const double token = static_cast<double>(price) / share;
  const double interval = token * most_tokens(tariff);
  std::vector<std::string> warnings;
  for (const v1::CaseKind kind : fined_kinds) {
    // What the cheat saves, on average, for each case that is opened.
    double gain = interval * tariff.allowances().suspicions();
    if (kind == v1::CASE_KIND_FALSE_RETURN || kind == v1::CASE_KIND_BLOCKED_TOKEN) gain = token;
    if (kind == v1::CASE_KIND_CONFLICT) gain = token / share;
    const auto least = static_cast<Money>(std::min(std::floor(gain + 1e-6), 1e18));
    if (price == 0 || fine_for(tariff, kind) > least) continue;
    warnings.push_back(
        fmt::format("the fine for {} must exceed {} {}, or that cheat gains on average",
                    name_of(kind), money_text(least, tariff.decimals()), tariff.currency()));
  }
  return warnings;
}

std::string money_text(Money amount, std::uint32_t decimals) {
  std::string digits = std::to_string(amount).substr(amount < 0 ? 1 : 0);
  if (digits.size() <= decimals) digits.insert(0, decimals + 1 - digits.size(), '0');
  if (decimals > 0) digits.insert(digits.size() - decimals, ".");
  return (amount < 0 ? "-" : "") + digits;
}

}  // namespace pairgate::toll
