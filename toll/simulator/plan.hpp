// Who drives where and when. All of it follows from the seed.
#pragma once

#include <map>
#include <optional>
#include <random>

#include "pairgate/toll/v1/accounts.pb.h"
#include "simulator/simulator.hpp"

namespace pairgate::toll::simulator {

// The standard's distributions differ between libraries, but its engines do not.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t next() { return engine_(); }
  std::size_t below(std::size_t bound) { return next() % bound; }
  Seconds between(Seconds least, Seconds most) {
    return least + static_cast<Seconds>(below(static_cast<std::size_t>(most - least + 1)));
  }
  bool chance(double share) { return static_cast<double>(next() >> 11) * 0x1p-53 < share; }

 private:
  std::mt19937_64 engine_;
};

using Offence = v1::CaseKind;

// What the simulator needs of the sample tariff.
struct Terms {
  Money car_price = 0;
  Money truck_price = 0;
  std::map<Offence, Money> fines{};
  std::uint32_t suspicions = 0;
  Seconds clock_allowance = 0;
  Seconds upload_allowance = 0;
  Seconds settlement_allowance = 0;
  // For the interval that starts then.
  std::function<std::uint32_t(bool in_centre, Seconds interval)> tokens{};

  // Nothing, for an offence that no simulated driver commits.
  Money fine_for(Offence offence) const { return fines.contains(offence) ? fines.at(offence) : 0; }
};

enum class Cover { live, queued, faulty, none };

// Each zone has a site for each kind of cover. They are kilometres apart.
struct Site {
  bool in_centre = false;
  Cover cover{};

  double latitude() const { return in_centre ? 52.52 : 52.44; }
  double longitude() const { return 13.355 + 0.03 * static_cast<int>(cover); }
  friend bool operator==(const Site&, const Site&) = default;
};

// A vehicle broadcasts at these seconds from a leg's time.
inline constexpr std::array<Seconds, 3> beacon_offsets{-1, 0, 1};

// One interval of a trip.
struct Leg {
  int trip = 0;
  Seconds time = 0;  // by no one's faulty clock
  Site site{};
  std::optional<std::size_t> behind{};  // the driver that it follows past the site
};

struct Driver {
  Conduct conduct{};
  std::string plate{};
  std::size_t account = 0;
  bool is_truck = false;
  bool pays_as_truck = false;
  Seconds skew = 0;
  std::uint32_t spare_tokens = 0;
  bool tops_up = false;  // before each trip, in place of buying once
  bool settles_late = false;
  std::optional<std::size_t> lender{};  // whose tokens it shares
  std::vector<Leg> legs{};

  bool is_honest() const { return conduct == Conduct::honest; }
};

struct Account {
  std::string name;
  bool prepaid = false;
  Money cover = 0;  // paid ahead, or else its credit limit
  std::vector<std::size_t> drivers{};
};

struct Plan {
  Plan(Options given, Terms sample);

  Seconds interval_of(Seconds time) const { return time - time % interval; }
  Seconds trip_start(int trip) const { return start + (end - start) / trips * trip; }
  Seconds settlement_start() const { return end + terms.upload_allowance; }
  Money price(bool truck) const { return truck ? terms.truck_price : terms.car_price; }
  Seconds draw_skew(Random& random) const;
  // What an honest vehicle spends: on one leg, and on all.
  std::uint32_t tokens_due(const Driver& driver, const Leg& leg) const;
  std::uint64_t tokens_due(const Driver& driver) const;

  Options options;
  Terms terms;
  Seconds interval;
  Seconds end = 2'000'160'000;  // midnight UTC after Thursday 2033-05-19
  Seconds start;
  int trips;
  std::size_t honest = 0;  // the first drivers
  std::vector<Driver> drivers;
  std::vector<Account> accounts;
};

}  // namespace pairgate::toll::simulator
