#include "simulator/simulator.hpp"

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
          {{Offence::conflict, fines.conflict()},
           {Offence::false_return, fines.false_return()},
           {Offence::no_token, fines.no_token()},
           {Offence::too_few, fines.too_few()},
           {Offence::wrong_class, fines.wrong_class()},
           {Offence::shared_token, fines.shared_token()},
           {Offence::other, 0}},
          allowances.suspicions(),
          allowances.clock_seconds(),
          allowances.upload_seconds(),
          allowances.settlement_seconds(),
          [ring = sample.zones().at(0), centre = sample.zones().at(1)](bool in_centre, Seconds at) {
            return std::max(rate_of(ring, at), in_centre ? rate_of(centre, at) : 0);
          }};
}

class Folder {
 public:
  explicit Folder(const fs::path& keep) : is_kept_(!keep.empty()) {
    if (is_kept_) {
      if (fs::exists(keep) && !(fs::is_directory(keep) && fs::is_empty(keep)))
        throw std::invalid_argument(quoted(keep) + " exists, and is not an empty folder");
      std::error_code error;
      fs::create_directories(keep, error);
      if (error) throw std::system_error(error, "cannot make " + quoted(keep));
      path_ = fs::canonical(keep);
      return;
    }
    std::string name = fs::absolute(fs::temp_directory_path()) / "pairgate-toll-XXXXXX";
    if (mkdtemp(name.data()) == nullptr)
      throw std::system_error(errno, std::generic_category(), "cannot make a temporary folder");
    path_ = name;
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() {
    std::error_code ignored;
    if (!is_kept_) fs::remove_all(path_, ignored);
  }

  const fs::path& path() const { return path_; }

 private:
  bool is_kept_;
  fs::path path_;
};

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
    text += driver.plate + ',' + plan.accounts[driver.account].name + ',' +
            std::string(name_of(driver.conduct)) + ',' +
            std::to_string(truth.against(i).suspicions.size()) + '\n';
  }
  write_private(file, text, Existing::refuse);
}

}  // namespace

Report simulate(const Options& options, const Progress& progress) {
  const v1::Tariff tariff = sample_tariff();
  const Plan plan(options, terms_of(tariff));
  const bool is_kept = !options.keep.empty();
  const Folder folder(options.keep);
  Servers servers(folder.path(), options.separate, plan.start - 2 * hour);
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
    write_drivers(plan, truth, folder.path() / "drivers.csv");
    report.console_commands = servers.console_commands();
    report.console_password = folder.path() / "toll" / "console.password";
  }
  return report;
}

}  // namespace pairgate::toll::simulator
