// Drives real servers through a period, and compares their results with what really happened.
#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "protocol/basics.hpp"

namespace pairgate::toll::simulator {

inline constexpr std::size_t max_vehicles = 10'000;
inline constexpr std::size_t max_crashes = 1'000;

enum class Scheme { no_record, time_bound, spot_record };
inline constexpr std::array<std::string_view, 3> scheme_names{"no-record", "time-bound",
                                                              "spot-record"};

// Cheats are dealt out in this order.
enum class Conduct {
  honest,
  false_return,
  silent,
  reuse,
  forged,
  stale,
  too_few,
  wrong_class,
  hold,
  convoy,
  apart,
  relay,
  replay,
  foreign_return,
};
inline constexpr std::array<std::string_view, 14> conduct_names{
    "honest",      "false-return", "silent", "reuse", "forged", "stale",  "too-few",
    "wrong-class", "hold",         "convoy", "apart", "relay",  "replay", "foreign-return"};

inline std::string_view name_of(Conduct conduct) {
  return conduct_names.at(static_cast<std::size_t>(conduct));
}

struct Options {
  std::size_t vehicles = 30;
  Scheme scheme = Scheme::no_record;
  std::string suite = "g1-basic";
  std::uint64_t seed = 1;
  double cheats = 0.5;           // of the vehicles
  std::vector<Conduct> kinds{};  // of cheat; if empty, all
  double heard = 0.5;            // of the intervals driven, by a healthy reader in time
  double loss = 0.01;            // of the datagrams
  std::size_t crashes = 0;
  bool separate = false;         // a process for each of the three servers
  std::filesystem::path keep{};  // a new or empty folder
};

struct CheatTally {
  Conduct kind{};
  std::uint64_t vehicles = 0;
  std::uint64_t observed = 0;       // by the ground truth
  std::uint64_t proven = 0;         // by the servers, as are the next two
  std::uint64_t flagged = 0;        // and not proven
  std::uint64_t tokens_proven = 0;  // in conflicts and false returns
  std::uint64_t tokens_evaded = 0;  // due, but neither spent nor kept back
  Money saved = 0;                  // against an honest bill
  Money fines = 0;
};

struct Report {
  std::uint64_t vehicles = 0;
  std::uint64_t tokens_issued = 0;
  std::uint64_t tokens_billed = 0;
  std::uint64_t passages = 0;  // of any reader, as are the next two
  std::uint64_t datagrams = 0;
  std::uint64_t datagrams_lost = 0;
  std::uint64_t crashes = 0;
  std::uint64_t honest = 0;
  std::uint64_t honest_bills_wrong = 0;
  std::uint64_t honest_accused = 0;
  std::uint64_t honest_flagged = 0;
  std::uint64_t ledger_imbalance = 0;
  std::vector<CheatTally> cheats{};
  // A sentence for each result of the servers that the ground truth contradicts.
  std::vector<std::string> disagreements{};
  std::string currency{};
  std::uint32_t decimals = 0;
  // If the data is kept: the commands that open the console on it, and its password's file.
  std::vector<std::vector<std::string>> console_commands{};
  std::filesystem::path console_password{};
};

// Called often, by one thread at a time. What it throws ends the run.
using Progress = std::function<void(double share, std::string_view doing)>;

// It leaves no process behind, and no file unless asked to.
Report simulate(const Options& options, const Progress& progress);

}  // namespace pairgate::toll::simulator
