// A case's evidence, laid out as an argument. The console works it out again from the signed
// broadcasts, and says so if it does not hold.

#include <cmath>

#include "base/hex.hpp"
#include "base/numbers.hpp"
#include "base/time.hpp"
#include "console/pages.hpp"
#include "protocol/broadcast.hpp"
#include "protocol/hashes.hpp"

namespace pairgate::toll::console {
namespace {

struct CheckedBroadcast {
  const v1::Evidence* item;
  Broadcast broadcast;
  bool is_signed;
};

std::vector<CheckedBroadcast> broadcasts_in(const v1::Case& toll_case) {
  std::vector<CheckedBroadcast> all;
  for (const v1::Evidence& item : toll_case.evidence()) {
    if (const auto broadcast = Broadcast::decode(view_of(item.broadcast())))
      all.push_back({&item, *broadcast, broadcast->is_signed()});
  }
  std::ranges::sort(all, {}, [](const CheckedBroadcast& each) { return each.broadcast.time; });
  return all;
}

Markup place_text(Place place) {
  const auto degrees = [](std::int32_t e7) { return money_text(std::llround(e7 / 100.0), 5); };
  return tag("span", degrees(place.latitude_e7) + ", " + degrees(place.longitude_e7), "whole");
}

std::string distance_text(double metres) {
  return metres < 999.5 ? with_commas(std::llround(metres)) + " m" : figure(metres / 1000) + " km";
}

Markup interval_text(const v1::Period& period, Seconds start) {
  return tag("span", utc_time(start, "%R") + "–" + utc_time(start + interval_length(period), "%R"),
             "whole");
}

Markup finding(Tone tone, const char* claim, const Markup& why) {
  return banner(tone, tag("strong", claim) + tag("p", why));
}

Markup unproven() {
  return finding(Tone::bad, "This evidence does not bear the case out.",
                 "The console checked the broadcasts below, and they do not prove it.");
}

Markup conflict_argument(const v1::Period& period, const Broadcast& first,
                         const Broadcast& second) {
  const Seconds apart = second.time - first.time;
  const double metres = metres_between(first.place, second.place);
  const Markup gap = tile("Time apart", length_text(apart), "by the signed times") +
                     tile("Distance", distance_text(metres), "between the signed positions");
  if (first.interval != second.interval) {
    const auto intervals = (second.interval - first.interval) / interval_length(period);
    return finding(Tone::busy, "One token was used in two intervals.",
                   "A token pays for one interval. Only its holder can sign with it, and it signed "
                   "for the interval from " +
                       moment(first.interval) + " and for the one from " + moment(second.interval) +
                       ".") +
           tag("dl",
               tile("Intervals apart", with_commas(std::abs(intervals)),
                    "each lasts " + length_text(interval_length(period))) +
                   gap,
               "tiles");
  }
  // As in is_conflict, every doubt goes to the driver.
  const v1::Allowances& allowed = period.tariff().allowances();
  const double margins = 2.0 * allowed.margin_metres();
  const double speed = (metres - margins) / static_cast<double>(apart + 1) * 3.6;
  return finding(Tone::busy, "One token was in two places at once.",
                 "Only its holder can sign with it, and it signed for places " +
                     distance_text(metres) + " apart within " + length_text(apart + 1) +
                     ". One vehicle covers at most " +
                     distance_text(metres_within(period, apart + 1) + margins) +
                     " in that time. That allows a second for rounding, and " +
                     distance_text(allowed.margin_metres()) + " of error in each position.") +
         tag("dl",
             gap + tile("Least speed needed", figure(speed) + " km/h",
                        "the tariff allows " + with_commas(allowed.top_speed_kmh()) + " km/h"),
             "tiles");
}

Markup conflict_argument(const v1::Period& period, const std::vector<CheckedBroadcast>& heard) {
  for (auto second = heard.begin(); second != heard.end(); ++second) {
    for (auto first = heard.begin(); first != second; ++first) {
      const Broadcast& one = first->broadcast;
      const Broadcast& other = second->broadcast;
      if (first->is_signed && second->is_signed && one.r == other.r && one.key == other.key &&
          is_conflict(period, one, other))
        return conflict_argument(period, one, other);
    }
  }
  return unproven();
}

bool was_returned(const v1::Period& period, const CheckedBroadcast& heard) {
  const Broadcast& sent = heard.broadcast;
  return text_of(hash_a(period.scheme(), sent.r, sent.key, sent.interval)) ==
         heard.item->returned_a();
}

Markup false_return_argument(const v1::Period& period, const v1::Case& toll_case,
                             const std::vector<CheckedBroadcast>& heard) {
  const auto holds = [&](const CheckedBroadcast& each) {
    return each.is_signed && was_returned(period, each);
  };
  if (heard.empty() || !std::ranges::all_of(heard, holds)) return unproven();
  return finding(Tone::busy, "Spent tokens were returned for a refund.",
                 "The vehicle returned " + counted(toll_case.count(), "token") +
                     " as unused that readers had heard on the road. Each broadcast below is of a "
                     "token in its return, and only the token's holder could have signed it.");
}

Markup broadcast_table(const v1::Period& period, const std::vector<CheckedBroadcast>& heard) {
  Table table(
      {{"Signed time"}, {"Interval"}, {"Signed position"}, {"Heard by"}, {"Token"}, {"Signature"}});
  for (const auto& [item, broadcast, is_signed] : heard) {
    table.add({moment(broadcast.time, "%F %T"), interval_text(period, broadcast.interval),
               place_text(broadcast.place), written(item->reader()),
               tag("code", to_hex(std::span(broadcast.r).first(4))),
               is_signed ? badge(Tone::good, "Valid") : badge(Tone::bad, "Invalid")});
  }
  return table.or_else({});
}

Markup suspicion_table(const v1::Period& period, const v1::Case& toll_case) {
  Table table({{"Time"},
               {"Suspicion"},
               {"Reader"},
               {"Position"},
               {"Class seen"},
               {"Tokens heard", true},
               {"Zone's cost", true}});
  for (const v1::Evidence& item : toll_case.evidence()) {
    if (!item.broadcast().empty()) continue;
    const Place place = Place::of(item.position());
    // A suspicion can date from the period before, whose tariff may differ.
    const bool is_within = item.time() >= period.start_time() && item.time() < period.end_time();
    const double margin = period.tariff().allowances().margin_metres();
    table.add({moment(item.time(), "%F %T"), words_of(item.kind()), written(item.reader()),
               place_text(place), item.seen_class().empty() ? "" : written(item.seen_class()),
               with_commas(item.tokens()),
               is_within ? with_commas(tokens_due(period, item.time(), place, margin)) : ""});
  }
  return table.or_else({});
}

const char* doubt_about(v1::CaseKind kind) {
  switch (kind) {
    case v1::CASE_KIND_BLOCKED_TOKEN:
      return "A token of a lost unit was broadcast after its loss. The case is against the plate "
             "that was seen with it, which may have been misread or relayed.";
    case v1::CASE_KIND_SHARED_TOKEN:
      return "Another vehicle sent the same token. This one may be the honest one, whose "
             "broadcast a tailgater relayed.";
    case v1::CASE_KIND_WRONG_CLASS:
      return "The vehicle's tokens were of another class than the camera saw. Cameras can "
             "misjudge a class.";
    default:
      return "The vehicle passed with fewer valid tokens than the zone costs. Radios lose "
             "packets, so weigh how often it happened, and at how many readers.";
  }
}

}  // namespace

Markup evidence_of(const v1::Period& period, const v1::Case& toll_case) {
  if (toll_case.evidence().empty()) {
    return empty_state("No evidence is left",
                       "It is purged once its period is closed and no appeal is possible.");
  }
  const std::vector<CheckedBroadcast> heard = broadcasts_in(toll_case);
  Markup all;
  if (toll_case.kind() == v1::CASE_KIND_CONFLICT) {
    all = conflict_argument(period, heard);
  } else if (toll_case.kind() == v1::CASE_KIND_FALSE_RETURN) {
    all = false_return_argument(period, toll_case, heard);
  } else {
    all = finding(Tone::warning, "This is suspicion, not proof.", doubt_about(toll_case.kind()));
  }
  all += broadcast_table(period, heard) + suspicion_table(period, toll_case);
  if (std::cmp_greater(toll_case.count(), toll_case.evidence_size()))
    all += tag("p", "These are the first " + with_commas(toll_case.evidence_size()) + '.', "soft");
  return all;
}

}  // namespace pairgate::toll::console
