#include <fcntl.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "cmdline/output/progress.hpp"
#include "cmdline/output/stream.hpp"
#include "cmdline/output/table.hpp"
#include "program/vehicle/commands.hpp"
#include "program/vehicle/transmitter.hpp"
#include "program/vehicle/trip.hpp"

namespace pairgate::toll::driver {
namespace {

using namespace std::chrono_literals;

// A reader would ignore an older fix, so its tokens would be wasted.
constexpr auto oldest_fix = 10s;
constexpr std::size_t fixes_in_a_commit = 256;

// Stands in for a reader's camera and direction finder.
class TrialCamera {
 public:
  // With no file, it does nothing.
  TrialCamera(std::string file, Enrolment vehicle)
      : file_(std::move(file)), vehicle_(std::move(vehicle)) {
    if (file_.empty()) return;
    out_ = FileDescriptor(::open(file_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
    require(out_.is_open());
  }

  // In one write, since other vehicles append too.
  void see(const Fix& fix, const std::string& source) const {
    if (file_.empty()) return;
    const Json row{{"time", utc_time(fix.time)},
                   {"plate", vehicle_.plate},
                   {"class", vehicle_.vehicle_class},
                   {"sources", source}};
    require(write_all(out_.number(), json_line(row)));
  }

 private:
  void require(bool succeeded) const {
    if (succeeded) return;
    throw std::system_error(errno, std::generic_category(),
                            "cannot write " + pairgate::quoted(file_));
  }

  std::string file_;
  Enrolment vehicle_;
  FileDescriptor out_;
};

// Each counts fixes.
struct Counts {
  std::uint64_t driven = 0;
  std::uint64_t skipped = 0;
  std::uint64_t unlisted = 0;
  std::uint64_t short_of_tokens = 0;
};

std::uint64_t spent_by(const Vehicle& vehicle) {
  std::uint64_t spent = 0;
  for (const Usage& usage : vehicle.usage()) spent += usage.spent;
  return spent;
}

void place_in_time(Trip& trip, const Options& options, std::chrono::sys_seconds now) {
  const auto shift = now - trip.fixes.front().time;
  if (options.from_now) {
    for (Fix& fix : trip.fixes) fix.time += shift;
  } else if (!options.at_once && trip.fixes.back().time + oldest_fix < now) {
    throw std::invalid_argument("the trip ended at " + utc_time(trip.fixes.back().time) +
                                ": add --from-now to start it now");
  } else if (!options.at_once && shift < -oldest_fix) {
    note("Waiting for the trip to start, at " + utc_time(trip.fixes.front().time) + '.');
  }
}

// False if the fix's time has passed.
bool wait_for(const Fix& fix, const VehicleOptions& given) {
  while (given.clock() < fix.time) std::this_thread::sleep_for(20ms);
  return given.clock() <= fix.time + oldest_fix;
}

ExitStatus report(const Counts& counts, std::uint64_t spent, const Transmitter& radio, bool json) {
  Row()
      .set("fixes", counts.driven)
      .set("skipped", counts.skipped)
      .set("unlisted", counts.unlisted)
      .set("short", counts.short_of_tokens)
      .set("spent", spent)
      .set("datagrams", radio.sent())
      .print(json);
  if (counts.unlisted > 0) {
    note("The unit knows of no period for " + count_of_rows(counts.unlisted) +
         ", and sent nothing there. `vehicle register` fetches any that is new.");
  }
  if (counts.short_of_tokens > 0) {
    note("The unit lacked tokens that it may broadcast for " +
         count_of_rows(counts.short_of_tokens) + ": see `vehicle usage` and `vehicle top-up`.");
  }
  if (radio.unsent() > 0)
    note("The radio failed to send " + with_commas(radio.unsent()) + " of the datagrams.");
  return counts.short_of_tokens + radio.unsent() > 0 ? ExitStatus::invalid : ExitStatus::success;
}

}  // namespace

ExitStatus drive(const GlobalOptions& global, const Options& options) {
  const VehicleOptions given = settings(global, options);
  Trip trip = read_trip(options.trip, global.encoding);
  Vehicle vehicle(options.unit, given);
  Transmitter radio(options.radio);
  const TrialCamera camera(options.camera, vehicle.enrolment());
  place_in_time(trip, options, given.clock());

  const std::uint64_t spent_before = spent_by(vehicle);
  const std::span<const Fix> fixes = trip.fixes;
  const std::size_t step = options.at_once ? fixes_in_a_commit : 1;
  Counts counts;
  ProgressBar progress;
  for (std::size_t first = 0; first < fixes.size(); first += step) {
    progress.show(static_cast<double>(first) / static_cast<double>(fixes.size()), "driving");
    if (!options.at_once && !wait_for(fixes[first], given)) {
      ++counts.skipped;
      continue;
    }
    std::size_t row = first;
    for (const Beacon& beacon :
         vehicle.drive(fixes.subspan(first, std::min(step, fixes.size() - first)))) {
      radio.send(beacon, options.at_once ? 100us : 10'000us);
      if (trip.at_camera[row])
        camera.see(fixes[row], beacon.datagrams.empty() ? "none" : radio.source());
      ++row;
      ++counts.driven;
      counts.unlisted += beacon.unlisted ? 1 : 0;
      counts.short_of_tokens += beacon.missing > 0 ? 1 : 0;
    }
  }
  progress.erase();
  return report(counts, spent_by(vehicle) - spent_before, radio, global.json);
}

}  // namespace pairgate::toll::driver
