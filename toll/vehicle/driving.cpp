#include "vehicle/driving.hpp"

#include "base/packing.hpp"

namespace pairgate::toll::unit {
namespace {

// A position that keeps jumping must not drain the unit: an interval takes at most this many times
// the tokens of the dearest zone.
constexpr std::size_t most_charges = 4;
// Each fix is compared with its token's whole trail, so the trail must not grow without end.
constexpr std::size_t most_places_in_a_second = 10;
constexpr std::size_t trail_entry_bytes = 10;

// The part of a broadcast that decides a conflict.
using Claim = Broadcast;

enum class Fit { conflicts, is_new, is_known };

// A token that is to sign a fix, and the place that it gives.
struct Signer {
  HeldToken token;
  Place place;
};

// If the trail has its fill of the claim's second, the claim is moved to the last place in that.
Fit fit_to(const v1::Period& period, ByteView trail, Claim& claim) {
  Claim earlier{.interval = claim.interval};
  std::vector<Place> in_its_second;
  Unpacker in(trail, "a token's trail");
  for (std::size_t left = trail.size() / trail_entry_bytes; left > 0; --left) {
    earlier.time = claim.interval + static_cast<Seconds>(in.number(2));
    earlier.place = {static_cast<std::int32_t>(in.number(4)),
                     static_cast<std::int32_t>(in.number(4))};
    if (earlier.time == claim.time && earlier.place == claim.place) return Fit::is_known;
    if (is_conflict(period, earlier, claim)) return Fit::conflicts;
    if (earlier.time == claim.time) in_its_second.push_back(earlier.place);
  }
  if (in_its_second.size() < most_places_in_a_second) return Fit::is_new;
  claim.place = in_its_second.back();
  return Fit::is_known;
}

void extend(Bytes& trail, const Claim& claim) {
  put_number(trail, claim.time - claim.interval, 2);
  put_number(trail, static_cast<std::uint32_t>(claim.place.latitude_e7), 4);
  put_number(trail, static_cast<std::uint32_t>(claim.place.longitude_e7), 4);
}

// The tokens that may sign this claim, with fresh ones if they are fewer than `due`. Each has it in
// its trail, so that nothing it signs later can conflict with it, whatever the order of times.
std::vector<Signer> signers_for(File& file, const v1::Period& period, const Claim& claim,
                                std::uint32_t due) {
  std::vector<Signer> usable;
  std::vector<SpentToken> spends = file.spends(period.number(), claim.interval);
  for (SpentToken& spend : spends) {
    Claim fitted = claim;
    const Fit fit = fit_to(period, spend.trail, fitted);
    if (fit == Fit::conflicts) continue;
    if (fit == Fit::is_new) {
      extend(spend.trail, claim);
      file.put(claim.interval, spend);
    }
    usable.push_back({std::move(spend.token), fitted.place});
  }

  const bool is_timed = period.scheme() == v1::SCHEME_TIME_BOUND;
  const std::uint64_t first = is_timed ? first_index_of(period, claim.interval) : 0;
  const std::uint64_t end = is_timed ? first + period.slots() : INT64_MAX;
  for (std::size_t taken = spends.size();
       usable.size() < due && taken < most_charges * period.slots(); ++taken) {
    std::optional<HeldToken> token = file.spend(period.number(), first, end);
    if (!token) break;
    SpentToken fresh{std::move(*token)};
    extend(fresh.trail, claim);
    file.put(claim.interval, fresh);
    usable.push_back({std::move(fresh.token), claim.place});
  }
  return usable;
}

// What is to be signed at one fix.
struct Step {
  const v1::Period* period = nullptr;
  Claim claim{};
  std::uint32_t due = 0;
  std::vector<Signer> signers{};
};

Step step_at(const Schedule& schedule, const Fix& fix) {
  const Seconds time = fix.time.time_since_epoch().count();
  if (time < 0 || time >= year_10000)
    throw std::invalid_argument("a fix's time must be in the years 1970 to 9999");
  const Place place = Place::from_degrees(fix.latitude, fix.longitude);
  // Periods start on every scheme's grid, so an interval lies in the period of its start.
  const v1::Period* period = schedule.at(time);
  const Seconds interval = period ? interval_at(*period, time) : time - time % minute;
  return {period,
          {.interval = interval, .time = time, .place = place},
          period ? tokens_due(*period, time, place) : 0};
}

}  // namespace

std::vector<Beacon> drive(File& file, std::span<const Fix> fixes, Seconds now) {
  const std::shared_ptr<const Schedule> schedule = file.schedule();
  std::vector<Step> steps;
  steps.reserve(fixes.size());
  for (const Fix& fix : fixes) steps.push_back(step_at(*schedule, fix));

  file.write([&] {
    std::map<const v1::Period*, bool> is_open;
    for (Step& step : steps) {
      if (step.due == 0) continue;
      const v1::Period& period = *step.period;
      if (!is_open.contains(&period))
        is_open[&period] = now < settlement_start(period) && !file.is_stopped(period.number());
      if (is_open[&period]) step.signers = signers_for(file, period, step.claim, step.due);
    }
  });

  // Only now that all is on disk is anything signed.
  const v1::Unit vehicle = file.vehicle();
  std::map<const v1::Period*, Holder> holders;
  std::vector<Beacon> beacons;
  beacons.reserve(steps.size());
  for (const Step& step : steps) {
    Beacon& beacon = beacons.emplace_back();
    beacon.interval += std::chrono::seconds(step.claim.interval);
    beacon.unlisted = step.period == nullptr;
    beacon.missing = step.due - std::min(step.due, static_cast<std::uint32_t>(step.signers.size()));
    for (const auto& [token, place] : step.signers) {
      const Holder& holder =
          holders.try_emplace(step.period, file.seed().bytes(), vehicle, *step.period)
              .first->second;
      beacon.datagrams.push_back(holder.broadcast(token, step.claim.time, place).encode());
    }
  }
  return beacons;
}

}  // namespace pairgate::toll::unit
