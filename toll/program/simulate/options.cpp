#include <span>

#include "program/commands.hpp"
#include "program/simulate/command.hpp"

namespace pairgate::toll {
namespace {

using cli::options::Text;

constexpr std::array<std::string_view, 2> suite_names{"g1-basic", "rsa"};

std::string listed(std::span<const std::string_view> names) {
  std::string list;
  for (const std::string_view name : names) list.append(list.empty() ? "" : ", ").append(name);
  return list;
}

std::size_t choice_for(Text flag, Text text, std::span<const std::string_view> names) {
  const auto found = std::find(names.begin(), names.end(), text);
  if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
  throw CLI::ValidationError(flag, excerpt(text) + " is not one of " + listed(names));
}

std::size_t count_for(Text flag, Text text, std::size_t least, std::size_t most) {
  const auto number = whole_number(text);
  if (number && *number >= least && *number <= most) return *number;
  throw CLI::ValidationError(flag, excerpt(text) + " is not a whole number from " +
                                       std::to_string(least) + " to " + with_commas(most));
}

double share_for(Text flag, Text text) {
  const bool is_percent = text.ends_with('%');
  const char* last = text.data() + text.size() - (is_percent ? 1 : 0);
  double share = -1;
  const auto [end, error] = std::from_chars(text.data(), last, share);
  if (is_percent) share /= 100;
  if (error == std::errc() && end == last && share >= 0 && share <= 1) return share;
  throw CLI::ValidationError(flag,
                             excerpt(text) + " is not a share from 0 to 1, such as 0.05 or 5%");
}

}  // namespace

void add_simulate_command(cli::options::Program& program) {
  using simulator::Conduct;
  static simulator::Options options;
  static constexpr auto kinds = std::span(simulator::conduct_names).subspan(1);
  cli::options::Command* command =
      program.add(&program.app, "simulate", run_simulation, options,
                  "Run a period on real servers, with honest drivers and cheats, and check it");
  const auto add = [&](Text flag, Text kind, const std::function<void(Text, Text)>& take,
                       Text help) {
    cli::options::add_parsed(
        command, flag, kind, [flag, take](Text text) { take(flag, text); }, help);
  };
  const auto add_share = [&](Text name, double& share, Text help) {
    add(name, "SHARE", [&share](Text flag, Text text) { share = share_for(flag, text); }, help);
  };

  add(
      "--vehicles", "N",
      [](Text flag, Text text) {
        options.vehicles = count_for(flag, text, 1, simulator::max_vehicles);
      },
      "From 1 to " + with_commas(simulator::max_vehicles) + " (default: 30)");
  add(
      "--scheme", "SCHEME",
      [](Text flag, Text text) {
        options.scheme =
            static_cast<simulator::Scheme>(choice_for(flag, text, simulator::scheme_names));
      },
      "no-record (default), time-bound or spot-record");
  add(
      "--seed", "N",
      [](Text flag, Text text) { options.seed = cli::options::long_number_for(flag, text, 0); },
      "The same seed gives the same results (default: 1)");
  add(
      "--suite", "SUITE",
      [](Text flag, Text text) {
        options.suite = suite_names.at(choice_for(flag, text, suite_names));
      },
      "Of the tokens: g1-basic (default) or rsa");
  add_share("--cheats", options.cheats, "The vehicles that cheat (default: 0.5)");
  add(
      "--kinds", "KIND,...",
      [](Text flag, Text text) {
        for (const std::string& name : CLI::detail::split(text, ','))
          options.kinds.push_back(static_cast<Conduct>(1 + choice_for(flag, name, kinds)));
      },
      "How they cheat (default: every way):\n" + listed(kinds.first(6)) + ",\n" +
          listed(kinds.subspan(6)));
  add_share("--heard", options.heard,
            "The intervals driven that a healthy reader hears (default: 0.5)");
  add_share("--loss", options.loss, "The datagrams that are lost (default: 0.01)");
  add(
      "--crashes", "N",
      [](Text flag, Text text) {
        options.crashes = count_for(flag, text, 0, simulator::max_crashes);
      },
      "How many times a server or pairgated is killed (default: 0)");
  command->add_flag("--separate", options.separate, "Run the three servers as three processes");
  add(
      "--keep", "DIR",
      [](Text flag, Text text) {
        if (text.empty()) throw CLI::ValidationError(flag, "the value is empty");
        options.keep = text;
      },
      "Leave the data in this new folder, for the console");
}

}  // namespace pairgate::toll
