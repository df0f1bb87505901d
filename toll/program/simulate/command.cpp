// `simulate`.
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <csignal>

#include "base/text.hpp"
#include "cmdline/output/progress.hpp"
#include "program/commands.hpp"
#include "program/operator/views.hpp"
#include "simulator/simulator.hpp"

namespace pairgate::toll::simulating {
namespace {

using namespace cmdline;

using simulator::CheatTally;
using simulator::Report;

constexpr std::size_t disagreements_shown = 20;

std::atomic<int> caught_signal = 0;

// A signal unwinds the run, so that its folder is removed, and then takes its usual effect. A
// second one does not wait.
Report run_until_signal(const simulator::Options& options) {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    const auto note = [](int caught) {
      std::signal(caught, SIG_DFL);
      caught_signal = caught;
    };
    if (std::signal(number, note) == SIG_IGN) std::signal(number, SIG_IGN);
  }
  ProgressBar bar;
  try {
    Report report = simulator::simulate(options, [&](double share, std::string_view doing) {
      if (caught_signal != 0) throw std::runtime_error("interrupted");
      bar.show(share, doing);
    });
    bar.erase();
    return report;
  } catch (const std::exception&) {
    if (caught_signal != SIGHUP) bar.erase();
    if (caught_signal != 0) std::raise(caught_signal);
    throw;
  }
}

std::string shell_line(const std::vector<std::string>& words) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("/._:-").find(static_cast<char>(c)) != std::string_view::npos;
  };
  std::string line;
  for (const std::string& word : words) {
    line.append(line.empty() ? "" : " ");
    line += std::ranges::all_of(word, is_plain) ? word : operating::for_a_shell(word);
  }
  return line;
}

Row describe(const CheatTally& tally, const Report& report) {
  const auto money = [&](Money amount) { return operating::money_cell(amount, report.decimals); };
  return Row()
      .set("kind", simulator::name_of(tally.kind))
      .set("vehicles", tally.vehicles)
      .set("observed", tally.observed)
      .set("proven", tally.proven)
      .set("flagged", tally.flagged)
      .set("tokens_evaded", tally.tokens_evaded)
      .set("tokens_proven", tally.tokens_proven)
      .set("saved", money(tally.saved))
      .set("fines", money(tally.fines))
      .set("gain", money(tally.saved - tally.fines));
}

Row summary(const simulator::Options& options, const Report& report) {
  const auto total = [&](std::uint64_t CheatTally::* field) {
    std::uint64_t sum = 0;
    for (const CheatTally& tally : report.cheats) sum += tally.*field;
    return sum;
  };
  const auto names = simulator::scheme_names;
  return Row()
      .set("scheme", names.at(static_cast<std::size_t>(options.scheme)))
      .set("suite", options.suite)
      .set("seed", options.seed)
      .set("vehicles", report.vehicles)
      .set("tokens_issued", report.tokens_issued)
      .set("tokens_billed", report.tokens_billed)
      .set("passages", report.passages)
      .set("datagrams", report.datagrams)
      .set("datagrams_lost", report.datagrams_lost)
      .set("crashes", report.crashes)
      .set("honest", report.honest)
      .set("honest_bills_wrong", report.honest_bills_wrong)
      .set("honest_accused", report.honest_accused)
      .set("honest_flagged", report.honest_flagged)
      .set("cheats", total(&CheatTally::vehicles))
      .set("cheats_observed", total(&CheatTally::observed))
      .set("cheats_caught", total(&CheatTally::proven) + total(&CheatTally::flagged))
      .set("cheats_proven", total(&CheatTally::proven))
      .set("cheats_flagged", total(&CheatTally::flagged))
      .set("ledger_imbalance", report.ledger_imbalance);
}

void print_json(Json object, const Report& report) {
  object["currency"] = report.currency;
  object["kinds"] = Json::array();
  for (const CheatTally& tally : report.cheats)
    object["kinds"].push_back(describe(tally, report).as_json());
  object["disagreements"] = report.disagreements;
  object["console_commands"] = Json::array();
  for (const auto& words : report.console_commands)
    object["console_commands"].push_back(shell_line(words));
  Stream::standard_output().write(json_line(object));
}

void print_text(const Row& row, const Report& report) {
  row.print(false);
  if (!report.cheats.empty()) {
    say("");
    say("The cheats, with money in " + report.currency + ':');
    Table table(false,
                {"kind", "vehicles", "observed", "proven", "flagged", "saved", "fines", "gain"});
    for (const CheatTally& tally : report.cheats) table.add(describe(tally, report));
    table.finish();
  }
  say("");
  const std::size_t count = report.disagreements.size();
  say(count == 0 ? "The servers agree with the ground truth."
                 : "The servers disagree with the ground truth (money is in minor units):");
  for (std::size_t i = 0; i < std::min(count, disagreements_shown); ++i)
    say("  " + report.disagreements[i]);
  if (count > disagreements_shown)
    say("  and " + std::to_string(count - disagreements_shown) + " more, which --json lists");
  if (report.console_commands.empty()) return;
  say("");
  say("To open the console on this period, run");
  say("  " + shell_line(report.console_commands.front()) + " &");
  say("  " + shell_line(report.console_commands.back()));
  say("and go to the address that it prints. The password is in");
  say("  " + report.console_password.string());
}

ExitStatus run_simulation(const GlobalOptions& global, const simulator::Options& options) {
  if (!global.client.server.empty())
    throw std::invalid_argument("simulate starts its own servers, and takes no --server");
  const Report report = run_until_signal(options);
  if (global.json) {
    print_json(summary(options, report).as_json(), report);
  } else {
    print_text(summary(options, report), report);
  }
  return report.disagreements.empty() ? ExitStatus::success : ExitStatus::invalid;
}

std::size_t choice_in(Text text, std::span<const std::string_view> names) {
  const auto found = std::find(names.begin(), names.end(), text);
  if (found != names.end()) return found - names.begin();
  throw std::invalid_argument(
      fmt::format("{} is not one of {}", excerpt(text), fmt::join(names, ", ")));
}

double share_in(Text text) {
  const bool is_percent = text.ends_with('%');
  const char* last = text.data() + text.size() - (is_percent ? 1 : 0);
  double share = -1;
  const auto [end, error] = std::from_chars(text.data(), last, share);
  if (is_percent) share /= 100;
  if (error == std::errc() && end == last && share >= 0 && share <= 1) return share;
  throw std::invalid_argument(excerpt(text) + " is not a share from 0 to 1, such as 0.05 or 5%");
}

void add_options(Command command, simulator::Options& options) {
  static constexpr std::array<std::string_view, 2> suites{"g1-basic", "rsa"};
  static constexpr auto kinds = std::span(simulator::conduct_names).subspan(1);
  const auto vehicles = [&](Text text) {
    options.vehicles = number_in(text, 1, simulator::max_vehicles);
  };
  const auto scheme = [&](Text text) {
    options.scheme = static_cast<simulator::Scheme>(choice_in(text, simulator::scheme_names));
  };
  const auto suite = [&](Text text) { options.suite = suites.at(choice_in(text, suites)); };
  const auto conducts = [&](Text text) {
    for (const auto name : absl::StrSplit(text, ','))
      options.kinds.push_back(
          static_cast<simulator::Conduct>(1 + choice_in(std::string(name), kinds)));
  };
  const auto crashes = [&](Text text) {
    options.crashes = number_in(text, 0, simulator::max_crashes);
  };
  const auto keep = [&](Text text) { options.keep = not_empty(text); };
  const auto add_share = [&](Text name, double& share, Text help) {
    command.parsed(name, "SHARE", [&share](Text text) { share = share_in(text); }, help);
  };

  command.parsed("--vehicles", "N", vehicles,
                 "From 1 to " + with_commas(simulator::max_vehicles) + " (default: 30)");
  command.parsed("--scheme", "SCHEME", scheme, "no-record (default), time-bound or spot-record");
  command.number("--seed", options.seed, 0, "The same seed gives the same results (default: 1)");
  command.parsed("--suite", "SUITE", suite, "Of the tokens: g1-basic (default) or rsa");
  add_share("--cheats", options.cheats, "The vehicles that cheat (default: 0.5)");
  command.parsed("--kinds", "KIND,...", conducts,
                 fmt::format("How they cheat (default: every way):\n{},\n{}",
                             fmt::join(kinds.first(6), ", "), fmt::join(kinds.subspan(6), ", ")));
  add_share("--heard", options.heard,
            "The intervals driven that a healthy reader hears (default: 0.5)");
  add_share("--loss", options.loss, "The datagrams that are lost (default: 0.01)");
  command.parsed("--crashes", "N", crashes,
                 "How many times a server or pairgated is killed (default: 0)");
  command.flag("--separate", options.separate, "Run the three servers as three processes");
  command.parsed("--keep", "DIR", keep, "Leave the data in this new folder, for the console");
}

}  // namespace
}  // namespace pairgate::toll::simulating

void pairgate::toll::add_simulate_command(Command program) {
  static simulator::Options options;
  const Command command =
      program.add("simulate", simulating::run_simulation, options,
                  "Run a period on real servers, with honest drivers and cheats, and check it");
  simulating::add_options(command, options);
}
