#include "simulator/traffic.hpp"

#include <algorithm>

#include "pairgate/toll/vehicle.hpp"
#include "simulator/cheat.hpp"

namespace pairgate::toll::simulator {
namespace {

constexpr Seconds least_replay_delay = 30;
constexpr std::size_t recorded_drivers = 16;

std::chrono::sys_seconds moment(Seconds time) {
  return std::chrono::sys_seconds(std::chrono::seconds(time));
}

std::filesystem::path unit_file(const Servers& servers, const Driver& driver) {
  return servers.folder() / "units" / (driver.plate + ".db");
}

VehicleOptions unit_options(const Servers& servers, const Driver& driver) {
  return {servers.client(Role::registration), servers.client(Role::payment).server,
          [&] { return moment(servers.now() + driver.skew); }};
}

bool needs_another(const Driver& driver) {
  return driver.lender || driver.conduct == Conduct::relay || driver.conduct == Conduct::replay;
}

}  // namespace

Traffic::Traffic(const Plan& plan, Servers& servers, Pacer& pacer, std::vector<std::string> codes)
    : plan_(plan),
      servers_(servers),
      pacer_(pacer),
      codes_(std::move(codes)),
      cheats_(plan.drivers.size()),
      passes_(plan.drivers.size()),
      receipts_(plan.drivers.size()) {
  std::filesystem::create_directory(servers.folder() / "units");
}

Traffic::~Traffic() = default;

std::vector<const Pass*> Traffic::drive(int trip) {
  for (const bool is_second_wave : {false, true}) {
    Pacer::for_each(plan_.drivers.size(), [&](std::size_t i) {
      if (needs_another(plan_.drivers[i]) != is_second_wave) return;
      pacer_.step(Work::issuing);
      passes_[i].clear();
      if (plan_.drivers[i].is_honest()) {
        drive_honestly(i, trip);
      } else {
        drive_cheating(i, trip);
      }
    });
  }
  std::vector<const Pass*> passes;
  for (const std::vector<Pass>& own : passes_) {
    for (const Pass& pass : own) passes.push_back(&pass);
  }
  const auto order = [](const Pass* pass) {
    return std::tuple(pass->leg.time, pass->leg.behind.value_or(pass->driver), pass->driver);
  };
  std::ranges::sort(passes, {}, order);
  return passes;
}

void Traffic::drive_honestly(std::size_t driver, int trip) {
  const Driver& planned = plan_.drivers[driver];
  const int first_trip = planned.legs.front().trip;
  if (trip < first_trip) return;
  std::uint64_t wanted = planned.spare_tokens;
  std::vector<Fix> fixes;
  for (const Leg& leg : planned.legs) {
    if (leg.trip == trip || !planned.tops_up) wanted += plan_.tokens_due(planned, leg);
    if (leg.trip != trip) continue;
    passes_[driver].push_back({driver, leg});
    for (const Seconds offset : beacon_offsets) {
      fixes.push_back(
          {moment(leg.time + offset + planned.skew), leg.site.latitude(), leg.site.longitude()});
    }
  }

  const std::filesystem::path file = unit_file(servers_, planned);
  const VehicleOptions options = unit_options(servers_, planned);
  std::vector<Beacon> beacons;
  pacer_.patiently([&] {
    Vehicle unit =
        trip == first_trip ? Vehicle::enrol(file, codes_[driver], options) : Vehicle(file, options);
    if (trip == first_trip || planned.tops_up) unit.top_up(wanted, period_name);
    beacons = unit.drive(fixes);
  });
  for (std::size_t i = 0; i < beacons.size(); ++i) {
    for (Bytes& bytes : beacons[i].datagrams) {
      const Broadcast sent = Broadcast::decode(bytes).value_or(Broadcast{});
      passes_[driver][i / beacon_offsets.size()].sent.push_back(
          {{sent.r, driver, sent.interval, true}, std::move(bytes)});
    }
  }
}

void Traffic::drive_cheating(std::size_t driver, int trip) {
  const Driver& planned = plan_.drivers[driver];
  if (!cheats_[driver]) {
    pacer_.patiently([&] {
      const Link link(servers_.client(Role::registration));
      cheats_[driver] =
          std::make_unique<Cheat>(plan_, driver, link, link.schedule(), codes_[driver]);
    });
  }
  const bool copies = needs_another(planned) && !planned.lender;
  for (std::size_t i = 0; i < planned.legs.size(); ++i) {
    const Leg& leg = planned.legs[i];
    if (leg.trip != trip || leg.site.cover == Cover::none) continue;
    passes_[driver].push_back({driver, leg,
                               copies
                                   ? overheard(driver, leg)
                                   : cheats_[planned.lender.value_or(driver)]->send(planned, i)});
  }
}

// A relay sends on what the vehicle ahead is sending. A replay is of the freshest recording.
std::vector<Datagram> Traffic::overheard(std::size_t driver, const Leg& leg) const {
  if (leg.behind) {
    return std::ranges::find(passes_[*leg.behind], leg.time,
                             [](const Pass& pass) { return pass.leg.time; })
        ->sent;
  }
  const Pass* freshest = nullptr;
  for (std::size_t i = 0; i < std::min(recorded_drivers, plan_.honest); ++i) {
    for (const Pass& pass : passes_[(driver + i) % plan_.honest]) {
      if (pass.leg.time <= leg.time - least_replay_delay &&
          (!freshest || pass.leg.time > freshest->leg.time))
        freshest = &pass;
    }
  }
  if (!freshest) return {};
  std::vector<Datagram> replayed = freshest->sent;
  for (Datagram& each : replayed) each.label.is_sound = false;
  return replayed;
}

void Traffic::settle(const std::function<bool(std::size_t)>& is_due) {
  Pacer::for_each(plan_.drivers.size(), [&](std::size_t i) {
    if (!is_due(i)) return;
    pacer_.step(Work::settling);
    const Driver& planned = plan_.drivers[i];
    if (!planned.is_honest()) {
      settle_cheating(i);
      return;
    }
    pacer_.patiently([&] {
      const Usage usage = Vehicle(unit_file(servers_, planned), unit_options(servers_, planned))
                              .settle(period_name);
      receipts_[i] = {usage.issued, usage.spent, 0, usage.expected, usage.billed.value_or(-1)};
    });
  });
}

// Another's tokens are a fellow cheat's unspent ones, and those heard from an honest driver.
void Traffic::settle_cheating(std::size_t driver) {
  const Cheat& cheat = *cheats_[driver];
  std::vector<v1::ReturnedToken> foreign;
  if (plan_.drivers[driver].conduct == Conduct::foreign_return) {
    if (driver > plan_.honest) foreign = cheats_[driver - 1]->to_return();
    if (plan_.honest > 0) {
      for (const Pass& pass : passes_[driver % plan_.honest]) {
        for (const Datagram& each : pass.sent) foreign.push_back(cheat.from_broadcast(each));
      }
    }
  }
  pacer_.patiently(
      [&] { receipts_[driver] = cheat.settle(Link(servers_.client(Role::payment)), foreign); });
}

}  // namespace pairgate::toll::simulator
