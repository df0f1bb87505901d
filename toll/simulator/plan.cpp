#include "simulator/plan.hpp"

#include <fmt/format.h>

#include <set>

namespace pairgate::toll::simulator {
namespace {

constexpr int legs_in_a_trip = 4;
constexpr Seconds clear_of_edges = 12;  // of an interval, by anyone's clock
constexpr double centre_share = 0.6;
constexpr double faulty_share = 0.2;  // of the legs that no healthy reader hears
constexpr Money tokens_covered = 200;

bool comes_in_pairs(Conduct kind) { return kind == Conduct::convoy || kind == Conduct::apart; }

std::vector<Conduct> deal_cheats(const Options& options) {
  std::vector<Conduct> kinds = options.kinds;
  if (kinds.empty()) {
    for (std::size_t i = 1; i < conduct_names.size(); ++i) kinds.push_back(static_cast<Conduct>(i));
  }
  const auto wanted =
      static_cast<std::size_t>(static_cast<double>(options.vehicles) * options.cheats + 1e-6);
  std::vector<Conduct> dealt;
  for (std::size_t i = 0; i < wanted + kinds.size(); ++i) {
    const Conduct kind = kinds[i % kinds.size()];
    const std::size_t count = comes_in_pairs(kind) ? 2 : 1;
    if (dealt.size() + count <= wanted) dealt.insert(dealt.end(), count, kind);
  }
  return dealt;
}

class Planner {
 public:
  explicit Planner(Plan& plan) : plan_(plan), random_(plan.options.seed) {}

  void add_driver(Conduct conduct) {
    const std::size_t index = plan_.drivers.size();
    Driver driver{conduct, fmt::format("SIM-{:05}", index + 1)};
    driver.pays_as_truck = driver.is_honest() && random_.chance(0.2);
    driver.is_truck = driver.pays_as_truck || conduct == Conduct::wrong_class;
    // The first honest driver and the first cheat are on the road as the period ends.
    const bool drives_at_midnight = index == 0 || index == plan_.honest;
    driver.skew = drives_at_midnight ? 0 : plan_.draw_skew(random_);
    driver.spare_tokens = static_cast<std::uint32_t>(random_.between(1, 6));
    driver.tops_up = random_.chance(0.4);
    driver.settles_late = index % 7 == 3;

    if (comes_in_pairs(conduct) && index > 0 && plan_.drivers.back().conduct == conduct &&
        !plan_.drivers.back().lender) {
      borrow(driver, index - 1);
    } else if (conduct == Conduct::relay) {
      tailgate(driver);
    } else {
      add_trips(driver);
      const Site last{true, driver.is_honest() ? Cover::live : Cover::queued};
      if (drives_at_midnight && plan_.options.heard > 0)
        driver.legs.push_back({plan_.trips - 1, plan_.end - 2, last});
    }
    join_account(driver);
    plan_.drivers.push_back(std::move(driver));
  }

 private:
  Site draw_site(bool in_centre) {
    if (random_.chance(plan_.options.heard))
      return {in_centre, random_.chance(0.7) ? Cover::live : Cover::queued};
    return {in_centre, random_.chance(faulty_share) ? Cover::faulty : Cover::none};
  }

  // Each trip has a window of its own, and leaves that window's first and last intervals free.
  void add_trips(Driver& driver) {
    const Seconds window = (plan_.trip_start(1) - plan_.start) / plan_.interval;
    const bool keeps_to_centre =
        driver.conduct == Conduct::too_few || driver.conduct == Conduct::apart;
    const bool joins_late = driver.is_honest() && random_.chance(0.1);
    for (int trip = joins_late ? 1 : 0; trip < plan_.trips; ++trip) {
      const Seconds first = random_.between(1, window - legs_in_a_trip - 1);
      for (int leg = 0; leg < legs_in_a_trip; ++leg) {
        const bool straddles = leg == 0 && driver.is_honest() && random_.chance(0.25);
        const Seconds second =
            straddles ? -driver.skew
                      : random_.between(clear_of_edges, plan_.interval - clear_of_edges);
        driver.legs.push_back({trip,
                               plan_.trip_start(trip) + (first + leg) * plan_.interval + second,
                               draw_site(keeps_to_centre || random_.chance(centre_share))});
      }
    }
  }

  void borrow(Driver& driver, std::size_t lender) {
    driver.lender = lender;
    driver.skew = plan_.drivers[lender].skew;
    driver.legs = plan_.drivers[lender].legs;
    for (Leg& leg : driver.legs) {
      if (driver.conduct == Conduct::convoy) {
        leg.behind = lender;
      } else {
        leg.site = draw_site(false);
      }
    }
  }

  // No honest driver is followed twice, as several suspicions would rightly flag it.
  void tailgate(Driver& driver) {
    driver.skew = 0;
    std::set<Seconds> intervals;
    const std::size_t most = static_cast<std::size_t>(plan_.trips) * legs_in_a_trip;
    for (std::size_t i = 0; i < most && next_victim_ < plan_.honest; ++i) {
      const std::vector<Leg>& legs = plan_.drivers[next_victim_].legs;
      Leg leg = legs[i % legs.size()];
      leg.behind = next_victim_++;
      if (intervals.insert(plan_.interval_of(leg.time)).second) driver.legs.push_back(leg);
    }
  }

  void join_account(Driver& driver) {
    if (fleet_places_ == 0) {
      const std::size_t number = plan_.accounts.size() + 1;
      const bool is_fleet = number % 4 == 2;
      fleet_places_ = is_fleet ? 3 : 1;
      plan_.accounts.push_back(
          {fmt::format("{}-{:05}", is_fleet ? "fleet" : "account", number), number % 3 == 0});
    }
    --fleet_places_;
    driver.account = plan_.accounts.size() - 1;
    plan_.accounts.back().drivers.push_back(plan_.drivers.size());
    plan_.accounts.back().cover += tokens_covered * plan_.price(driver.pays_as_truck);
  }

  Plan& plan_;
  Random random_;
  std::size_t next_victim_ = 0;
  int fleet_places_ = 0;
};

}  // namespace

// A time-bound vehicle needs tokens for every interval, so that period is the shorter.
Plan::Plan(Options given, Terms sample)
    : options(std::move(given)),
      terms(std::move(sample)),
      interval(options.scheme == Scheme::time_bound ? 5 * minute : minute),
      start(end - (options.scheme == Scheme::time_bound ? hour : day)),
      trips(options.scheme == Scheme::time_bound ? 2 : 4) {
  const std::vector<Conduct> cheats = deal_cheats(options);
  honest = options.vehicles - cheats.size();
  Planner planner(*this);
  for (std::size_t i = 0; i < honest; ++i) planner.add_driver(Conduct::honest);
  for (const Conduct kind : cheats) planner.add_driver(kind);
}

// A beacon's offset uses up the last second of the allowance.
Seconds Plan::draw_skew(Random& random) const {
  return random.between(1 - terms.clock_allowance, terms.clock_allowance - 1);
}

std::uint32_t Plan::tokens_due(const Driver& driver, const Leg& leg) const {
  std::set<Seconds> touched;
  for (const Seconds offset : beacon_offsets)
    touched.insert(interval_of(leg.time + offset + driver.skew));
  std::uint32_t due = 0;
  for (const Seconds each : touched) due += terms.tokens(leg.site.in_centre, each);
  return due;
}

std::uint64_t Plan::tokens_due(const Driver& driver) const {
  std::uint64_t due = 0;
  for (const Leg& leg : driver.legs) due += tokens_due(driver, leg);
  return due;
}

}  // namespace pairgate::toll::simulator
