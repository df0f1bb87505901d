#include "race.hpp"

#include <stdexcept>

namespace pairgate::bench {
namespace {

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

}  // namespace

std::vector<Result> run(const std::vector<Race>& races, std::size_t rounds) {
  std::vector<Result> results;
  results.reserve(races.size());
  for (const Race& race : races) results.push_back(run(race, rounds));
  return results;
}

double seconds_each(const std::string& reply, std::size_t count) {
  constexpr std::string_view valid = "valid ";
  if (!reply.starts_with(valid))
    throw std::runtime_error("a peer refused valid input, or signed it otherwise");
  return std::stod(reply.substr(valid.size())) * 1e-9 / static_cast<double>(count);
}

}  // namespace pairgate::bench
