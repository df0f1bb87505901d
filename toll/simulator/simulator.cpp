#include "simulator/simulator.hpp"

#include <absl/cleanup/cleanup.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <system_error>

#include "base/files.hpp"
#include "protocol/tariff_file.hpp"
#include "simulator/operator.hpp"
#include "simulator/roadside.hpp"

namespace pairgate::toll::simulator {
namespace {

namespace fs = std::filesystem;

constexpr Seconds summer_in_berlin = 2 * hour;

// The zones' own rates, read without the code that vehicles and readers price with.
std::uint32_t rate_of(const v1::Zone& zone, Seconds interval) {
  const std::chrono::sys_seconds local{std::chrono::seconds(interval + summer_in_berlin)};
  const auto date = std::chrono::floor<std::chrono::days>(local);
  const auto minutes = std::chrono::floor<std::chrono::minutes>(local - date).count();
  const unsigned day_bit = 1U << (std::chrono::weekday(date) - std::chrono::Monday).count() % 7;
  for (const v1::Rate& rate : zone.rates()) {
    if ((rate.days() & day_bit) != 0 && rate.from_minute() <= minutes &&
        minutes < rate.until_minute())
      return rate.tokens();
  }
  return zone.tokens();
}

// The sample tariff has cars and trucks, and a ring with a centre inside it.
Terms terms_of(const v1::Tariff& sample) {
  const v1::Fines& fines = sample.fines();
  const v1::Allowances& allowances = sample.allowances();
  return {sample.classes().at(0).price(),
          sample.classes().at(1).price(),
          {{v1::CASE_KIND_CONFLICT, fines.conflict()},
           {v1::CASE_KIND_FALSE_RETURN, fines.false_return()},
           {v1::CASE_KIND_NO_TOKEN, fines.no_token()},
           {v1::CASE_KIND_TOO_FEW, fines.too_few()},
           {v1::CASE_KIND_WRONG_CLASS, fines.wrong_class()},
           {v1::CASE_KIND_SHARED_TOKEN, fines.shared_token()}},
          allowances.suspicions(),
          allowances.clock_seconds(),
          allowances.upload_seconds(),
          allowances.settlement_seconds(),
          [ring = sample.zones().at(0), centre = sample.zones().at(1)](bool in_centre, Seconds at) {
            return std::max(rate_of(ring, at), in_centre ? rate_of(centre, at) : 0);
          }};
}

// The one to keep, or else a temporary one.
fs::path make_folder(const fs::path& keep) {
  if (keep.empty()) {
    std::string name = fs::absolute(fs::temp_directory_path()) / "pairgate-toll-XXXXXX";
    if (mkdtemp(name.data()) == nullptr)
      throw std::system_error(errno, std::generic_category(), "cannot make a temporary folder");
    return name;
  }
  if (fs::exists(keep) && !(fs::is_directory(keep) && fs::is_empty(keep)))
    throw std::invalid_argument(quoted(keep) + " exists, and is not an empty folder");
  std::error_code error;
  fs::create_directories(keep, error);
  if (error) throw std::system_error(error, "cannot make " + quoted(keep));
  return fs::canonical(keep);
}

// Online readers upload after each round, and the last of those is just past midnight.
void watch_trip(const Plan& plan, int trip, std::span<const Pass* const> passes, Pacer& pacer,
                Roadside& roadside) {
  const Seconds round_length = (plan.trip_start(1) - plan.start) / rounds_in_a_trip;
  for (int round = 1; round <= rounds_in_a_trip; ++round) {
    const Seconds until = plan.trip_start(trip) + round * round_length;
    while (!passes.empty() && passes.front()->leg.time < until) {
      const std::size_t count = passes.size() > 1 && passes[1]->leg.behind ? 2 : 1;
      roadside.watch(passes.first(count));
      passes = passes.subspan(count);
    }
    roadside.judge();
    pacer.step(Work::uploading);
    for (const Duty duty : {Duty::online, Duty::wrong_clock})
      roadside.upload(duty, until == plan.end ? until + 3 : until);
  }
}

void write_drivers(const Plan& plan, const Truth& truth, const fs::path& file) {
  std::string text = "plate,account,conduct,suspicions\n";
  for (std::size_t i = 0; i < plan.drivers.size(); ++i) {
    const Driver& driver = plan.drivers[i];
    text += fmt::format("{},{},{},{}\n", driver.plate, plan.accounts[driver.account].name,
                        name_of(driver.conduct), truth.against(i).suspicions.size());
  }
  write_private(file, text, Existing::refuse);
}

}  // namespace

Report simulate(const Options& options, const Progress& progress) {
  const v1::Tariff tariff = sample_tariff();
  const Plan plan(options, terms_of(tariff));
  const bool is_kept = !options.keep.empty();
  const fs::path folder = make_folder(options.keep);
  const absl::Cleanup remove_folder = [&] {
    std::error_code ignored;
    if (!is_kept) fs::remove_all(folder, ignored);
  };
  Servers servers(folder, options.separate, plan.start - 2 * hour);
  Pacer pacer(plan, servers, progress);
  Truth truth(plan);

  Operator toll_operator(plan, servers, pacer);
  toll_operator.announce(tariff);
  Traffic traffic(plan, servers, pacer, toll_operator.import_vehicles());
  Roadside roadside(plan, servers, pacer, truth);
  for (int trip = 0; trip < plan.trips; ++trip)
    watch_trip(plan, trip, traffic.drive(trip), pacer, roadside);
  for (const Duty duty : {Duty::offline, Duty::repeating})
    roadside.upload(duty, plan.end + 2 * day);

  // The late reader's sightings come after some returns, and before others.
  servers.set_time(plan.settlement_start() + minute);
  traffic.settle([&](std::size_t i) { return !plan.drivers[i].settles_late && i % 2 == 0; });
  roadside.upload(Duty::late, plan.settlement_start() + day);
  traffic.settle([&](std::size_t i) { return !plan.drivers[i].settles_late && i % 2 == 1; });
  servers.set_time(plan.settlement_start() + plan.terms.settlement_allowance + hour);
  toll_operator.read_overdue_bills();
  servers.set_time(servers.now() + day);
  traffic.settle([&](std::size_t i) { return plan.drivers[i].settles_late; });

  toll_operator.collect(truth, traffic.receipts(), is_kept);
  if (!is_kept) toll_operator.close_period();
  const std::size_t crashes = servers.finish_crashes();
  Report report =
      audit(plan, truth, traffic.receipts(), toll_operator.read_books(), roadside.wrong_clocks());
  roadside.count_into(report);
  report.crashes = crashes;
  report.currency = tariff.currency();
  report.decimals = tariff.decimals();
  if (is_kept) {
    write_drivers(plan, truth, folder / "drivers.csv");
    report.console_commands = servers.console_commands();
    report.console_password = folder / "toll" / "console.password";
  }
  return report;
}

}  // namespace pairgate::toll::simulator
