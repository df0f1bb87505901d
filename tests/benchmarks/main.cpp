// bench [ROUNDS]: times Pairgate and blst in turn. docs/performance.md gives the method.
#include <charconv>
#include <iostream>
#include <stdexcept>

#include "races.hpp"
#include "report.hpp"

namespace pairgate::bench {
namespace {

constexpr std::size_t default_rounds = 7;

std::size_t parse_rounds(const std::string& text) {
  std::size_t rounds = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, rounds).ptr != end || rounds < 1 || rounds > 100)
    throw std::invalid_argument("ROUNDS must be a number from 1 to 100");
  return rounds;
}

Result run(const Race& race, std::size_t rounds) {
  Result result;
  // Round 0 warms caches and connections, and does not count.
  for (std::size_t i = 0; i <= rounds; ++i) {
    const Round round = race.prepare();
    // Going first or second can be worth a little, so the sides alternate.
    const bool we_start = i % 2 == 0;
    const double first = we_start ? round.ours() : round.rival();
    const double second = we_start ? round.rival() : round.ours();
    if (i == 0) continue;
    result.ours.push_back(we_start ? first : second);
    result.rival.push_back(we_start ? second : first);
  }
  return result;
}

std::vector<Result> run(const std::vector<Race>& races, std::size_t rounds) {
  std::vector<Result> results;
  results.reserve(races.size());
  for (const Race& race : races) results.push_back(run(race, rounds));
  return results;
}

// It has answered one call, so that gRPC has started all that it starts lazily.
std::size_t idle_server_bytes() {
  const test::ServerProcess server;
  Client({.server = server.address(), .insecure = true}).server_info();
  return server.resident_bytes();
}

void run_all(std::size_t rounds) {
  print_setting(rounds);
  Races races;
  const std::vector<Race> speed = races.against_blst();
  print_speed(speed, run(speed, rounds));
  const std::vector<Race> cost = races.against_clean_batches();
  print_cost(cost, run(cost, rounds));
  print_memory(idle_server_bytes(), races.server_bytes());
}

}  // namespace
}  // namespace pairgate::bench

int main(int argc, char** argv) try {
  using namespace pairgate::bench;
  if (argc > 2) throw std::invalid_argument("usage: bench [ROUNDS]");
  run_all(argc == 2 ? parse_rounds(argv[1]) : default_rounds);
  return 0;
} catch (const std::exception& error) {
  std::cerr << "bench: " << error.what() << '\n';
  return 2;
}
