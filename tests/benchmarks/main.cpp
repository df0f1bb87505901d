// Times Pairgate and blst in turn, then tokens, a start and the toll, and overloads a server.
// docs/reference/performance.md gives the method.
#include <iostream>
#include <stdexcept>

#include "base/text.hpp"
#include "curves.hpp"
#include "database.hpp"
#include "disk.hpp"
#include "issuance.hpp"
#include "overload.hpp"
#include "races.hpp"
#include "redemption.hpp"
#include "report.hpp"
#include "stages.hpp"
#include "startup.hpp"
#include "thesis_table.hpp"
#include "toll_month.hpp"
#include "toll_store.hpp"
#include "wire/tuning.hpp"

namespace pairgate::bench {
namespace {

constexpr std::size_t default_rounds = 7;
constexpr std::size_t default_token_rounds = 5;
constexpr std::size_t default_seconds = 60;
constexpr std::size_t default_keys = 100'000;
constexpr std::size_t default_millions_spent = 10;
constexpr std::size_t default_vehicles = 1800;
constexpr std::size_t default_millions = 35;
constexpr std::size_t default_postgres_vehicles = 100;

// The one argument that is left, if there is one.
std::size_t number(std::span<const std::string> words, std::size_t usual, std::size_t most) {
  if (words.empty()) return usual;
  const std::size_t value = whole_number(words[0]).value_or(0);
  if (value >= 1 && value <= most && words.size() == 1) return value;
  throw std::invalid_argument(
      "usage: bench [ROUNDS] | rows [ROUNDS] | scaling [ROUNDS] | stages | curves [ROUNDS] | "
      "tokens [ROUNDS] | redeem [ROUNDS] | spent [MILLIONS] | "
      "start [KEYS] | overload [SECONDS] | toll [VEHICLES] | sightings [MILLIONS] | postgres "
      "[VEHICLES], with a number from 1 to " +
      std::to_string(most));
}

// It has answered one call, so that gRPC has started all that it starts lazily.
std::size_t idle_server_bytes() {
  const test::ServerProcess server;
  Client({.server = server.address(), .insecure = true}).server_info();
  return server.resident_bytes();
}

void run_rows(std::size_t rounds) {
  print_setting(rounds);
  Races races;
  const std::vector<Race> speed = races.against_blst();
  print_speed(speed, run(speed, rounds));
  const std::vector<Race> mcl = races.against_mcl();
  print_rates("Speed against mcl", "Pairgate", "mcl", mcl, run(mcl, rounds));
  const std::vector<Race> cost = races.against_clean_batches();
  print_cost(cost, run(cost, rounds));
  print_memory(idle_server_bytes(), races.server_bytes());
}

void run_scaling(std::size_t rounds) {
  Races races;
  const std::vector<Race> scaling = races.scaling();
  print_rates("Scaling, one key in G1", "first", "second", scaling, run(scaling, rounds));
}

void run_redemption(std::size_t rounds) {
  const std::vector<Race> redemption = redemption_races();
  print_redemption(redemption, run(redemption, rounds));
}

void run_tokens(std::size_t rounds) {
  print_token_setting(rounds, scratch_disk());
  const std::vector<Race> issuance = issuance_races();
  print_issuance(issuance, run(issuance, rounds));
  run_redemption(rounds);
  const ThesisTable table = thesis_table();
  print_thesis_table(table, run(table.races, rounds));
}

void run_postgres(std::size_t vehicles) {
  const std::vector<Race> races = postgres_races();
  print_rates("pairgated on each database, by wall clock", "Postgres", "SQLite", races,
              run(races, default_token_rounds));
  run_toll_on_postgres(vehicles);
}

void run_parts(std::span<const std::string> words) {
  const std::string part = words.empty() ? "" : words[0];
  if (part == "rows") {
    run_rows(number(words.subspan(1), default_rounds, 100));
  } else if (part == "scaling") {
    run_scaling(number(words.subspan(1), default_rounds, 100));
  } else if (part == "stages" && words.size() == 1) {
    run_stages();
  } else if (part == "curves") {
    run_curves(number(words.subspan(1), default_rounds, 100));
  } else if (part == "tokens") {
    run_tokens(number(words.subspan(1), default_token_rounds, 100));
  } else if (part == "redeem") {
    run_redemption(number(words.subspan(1), default_token_rounds, 100));
  } else if (part == "spent") {
    run_startup_with_spent(number(words.subspan(1), default_millions_spent, 100));
  } else if (part == "start") {
    run_startup(number(words.subspan(1), default_keys, 1'000'000));
  } else if (part == "overload") {
    run_overload(std::chrono::seconds(number(words.subspan(1), default_seconds, 3600)));
  } else if (part == "toll") {
    run_toll_month(number(words.subspan(1), default_vehicles, 20'000));
  } else if (part == "sightings") {
    run_toll_store(number(words.subspan(1), default_millions, 1000));
  } else if (part == "postgres") {
    run_postgres(number(words.subspan(1), default_postgres_vehicles, 10'000));
  } else {
    run_rows(number(words, default_rounds, 100));
    run_scaling(default_rounds);
    run_stages();
    run_curves(default_rounds);
    run_tokens(default_token_rounds);
    run_startup(default_keys);
    run_startup_with_spent(default_millions_spent);
    run_overload(std::chrono::seconds(default_seconds));
    run_toll_month(default_vehicles);
    run_toll_store(default_millions);
  }
}

}  // namespace
}  // namespace pairgate::bench

int main(int argc, char** argv) try {
  pairgate::bench::prefer_scratch_on_disk();
  pairgate::wire::tune_grpc();
  pairgate::bench::run_parts(std::vector<std::string>(argv + 1, argv + argc));
  return 0;
} catch (const std::exception& error) {
  std::cerr << "bench: " << error.what() << '\n';
  return 2;
}
