#include "program/simulate/command.hpp"

#include <algorithm>
#include <atomic>
#include <csignal>

#include "cmdline/output/progress.hpp"
#include "program/operator/table.hpp"
#include "protocol/tariff.hpp"

namespace pairgate::toll {
namespace {

using office::Cell;
using office::Row;
using office::say;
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
  cmdline::ProgressBar bar;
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
    const std::string quote = std::ranges::all_of(word, is_plain) ? "" : "'";
    line.append(line.empty() ? "" : " ").append(quote);
    for (const char c : word) line += c == '\'' ? std::string("'\\''") : std::string(1, c);
    line += quote;
  }
  return line;
}

Row describe(const CheatTally& tally, const Report& report) {
  const auto money = [&](Money amount) {
    return Cell{money_text(amount, report.decimals), std::to_string(amount), true};
  };
  return Row()
      .set("kind", simulator::name_of(tally.kind))
      .set("vehicles", Cell::count(tally.vehicles))
      .set("observed", Cell::count(tally.observed))
      .set("proven", Cell::count(tally.proven))
      .set("flagged", Cell::count(tally.flagged))
      .set("tokens_evaded", Cell::count(tally.tokens_evaded))
      .set("tokens_proven", Cell::count(tally.tokens_proven))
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
      .set("seed", Cell::count(options.seed))
      .set("vehicles", Cell::count(report.vehicles))
      .set("tokens_issued", Cell::count(report.tokens_issued))
      .set("tokens_billed", Cell::count(report.tokens_billed))
      .set("passages", Cell::count(report.passages))
      .set("datagrams", Cell::count(report.datagrams))
      .set("datagrams_lost", Cell::count(report.datagrams_lost))
      .set("crashes", Cell::count(report.crashes))
      .set("honest", Cell::count(report.honest))
      .set("honest_bills_wrong", Cell::count(report.honest_bills_wrong))
      .set("honest_accused", Cell::count(report.honest_accused))
      .set("honest_flagged", Cell::count(report.honest_flagged))
      .set("cheats", Cell::count(total(&CheatTally::vehicles)))
      .set("cheats_observed", Cell::count(total(&CheatTally::observed)))
      .set("cheats_caught", Cell::count(total(&CheatTally::proven) + total(&CheatTally::flagged)))
      .set("cheats_proven", Cell::count(total(&CheatTally::proven)))
      .set("cheats_flagged", Cell::count(total(&CheatTally::flagged)))
      .set("ledger_imbalance", Cell::count(report.ledger_imbalance));
}

Cell list_of(const auto& items, const auto& to_cell) {
  std::vector<Cell> cells(items.size());
  std::ranges::transform(items, cells.begin(), to_cell);
  return Cell::list(cells);
}

void print_json(Row row, const Report& report) {
  const auto kind = [&](const CheatTally& tally) { return describe(tally, report).as_cell(); };
  const auto command = [](const auto& words) { return Cell::text(shell_line(words)); };
  row.set("currency", report.currency)
      .set("kinds", list_of(report.cheats, kind))
      .set("disagreements", list_of(report.disagreements, Cell::text))
      .set("console_commands", list_of(report.console_commands, command))
      .print(true);
}

void print_text(const Row& row, const Report& report) {
  row.print(false);
  if (!report.cheats.empty()) {
    say("");
    say("The cheats, with money in " + report.currency + ':');
    office::Table table(
        false, {"kind", "vehicles", "observed", "proven", "flagged", "saved", "fines", "gain"});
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

}  // namespace

cmdline::ExitStatus run_simulation(const cli::GlobalOptions& global,
                                   const simulator::Options& options) {
  if (!global.client.server.empty())
    throw std::invalid_argument("simulate starts its own servers, and takes no --server");
  const Report report = run_until_signal(options);
  if (global.json) {
    print_json(summary(options, report), report);
  } else {
    print_text(summary(options, report), report);
  }
  return report.disagreements.empty() ? cmdline::ExitStatus::success : cmdline::ExitStatus::invalid;
}

}  // namespace pairgate::toll
