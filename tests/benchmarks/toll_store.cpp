#include "toll_store.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <random>

#include "protocol/broadcast.hpp"
#include "protocol/names.hpp"
#include "race.hpp"
#include "report.hpp"
#include "sqlite/sqlite.hpp"
#include "toll_fleet.hpp"
#include "toll_store/sightings.hpp"

namespace pairgate::bench {
namespace {

using toll::Digest;
using toll::Seconds;
using toll::backend::SightingStore;

constexpr std::size_t million = 1'000'000;
constexpr std::size_t sightings_in_a_commit = 1000;
// Enough for the write-ahead log to be folded into the file within each round.
constexpr std::size_t commits_in_a_round = 40;
// As if 35 million came in a month.
constexpr std::size_t sightings_in_an_interval = 35 * million / (month / (5 * toll::minute));
constexpr std::size_t rounds = 5;

// A running toll whose store is filled with random sightings of the real size.
class FilledStore {
 public:
  FilledStore(toll::v1::Scheme scheme, std::size_t millions)
      : fleet_(scheme),
        is_timed_(scheme == toll::v1::SCHEME_TIME_BOUND),
        sightings_(toll::backend::file_sightings(file(), 1, is_timed_)) {
    for (std::size_t i = 0; i < millions; ++i) add(million, !is_timed_);
    sync();
    for (std::size_t i = 0; i <= rounds; ++i) tokens_ = fleet_.enrol(i);
  }

  double seconds_to_add() {
    const double seconds = wall_seconds_of([&] {
      for (std::size_t i = 0; i < commits_in_a_round; ++i) add(sightings_in_a_commit, false);
    });
    return seconds / (commits_in_a_round * sightings_in_a_commit);
  }

  double seconds_to_seal() {
    fleet_.site.set_time(toll::settlement_start(fleet_.period));
    return wall_seconds_of([&] { sightings_->seal(fleet_.site.now()); });
  }

  // The next vehicle returns all its tokens, through the real servers.
  double seconds_to_settle() {
    return wall_seconds_of([&] { fleet_.settle(settled_++, 0); }) / static_cast<double>(tokens_);
  }

  double gigabytes() const { return static_cast<double>(std::filesystem::file_size(file())) / 1e9; }

 private:
  std::filesystem::path file() const { return fleet_.site.data() / "road" / "1.db"; }

  // As an upload does, it looks for each token first. Sorting only makes the filling quicker.
  void add(std::size_t count, bool sorted) {
    std::vector<Digest> messages(count);
    for (Digest& message : messages)
      std::generate(message.begin(), message.end(), [&] { return random_() & 0xff; });
    if (sorted) std::sort(messages.begin(), messages.end());
    toll::backend::Sighting sighting{
        .reader = 1,
        .datagram = toll::Broadcast{.b = Bytes(32), .token_signature = Bytes(48)}.encode()};
    sql::Database books = sql::sqlite_in_memory();
    books.execute("CREATE TABLE road (period, id, tag)");  // where the newest is recorded
    const auto writer = sightings_->writer({{books}}, messages);
    for (const Digest& message : messages) {
      const auto intervals = static_cast<Seconds>(added_++ / sightings_in_an_interval);
      sighting.time = toll::test::dawn + intervals * 5 * toll::minute;
      sighting.message = message;
      if (!writer->find(message, sighting.time).empty())
        throw std::runtime_error("a new token was found in the store");
      writer->add(sighting, sighting.time);
    }
    if (writer->find(sighting.message, sighting.time).size() != 1)
      throw std::runtime_error("a sighting was not stored");
    writer->commit();
  }

  TollFleet fleet_;
  bool is_timed_;
  std::unique_ptr<SightingStore> sightings_;
  std::mt19937_64 random_{std::random_device()()};
  std::size_t added_ = 0;
  std::size_t settled_ = 0;
  std::uint64_t tokens_ = 0;
};

void compare(toll::v1::Scheme scheme, std::size_t millions) {
  FilledStore large(scheme, millions);
  FilledStore small(scheme, 1);
  const std::string kernel(kernel_name());
  const auto race = [&](const char* name, double (FilledStore::*work)(), const Target& target) {
    Round round{[&, work] { return (large.*work)(); }, [&, work] { return (small.*work)(); }};
    return Race{name, kernel, [round] { return round; }, target};
  };
  const bool has_target = scheme == toll::v1::SCHEME_TIME_BOUND;
  const std::vector races{
      race("a new sighting, with its sync", &FilledStore::seconds_to_add,
           has_target ? Target{0.5, kernel} : Target()),
      race("a returned token, end to end", &FilledStore::seconds_to_settle, {})};

  std::vector<Result> results = run({races[0]}, rounds);
  const double large_seal = large.seconds_to_seal();
  const double small_seal = small.seconds_to_seal();
  results.push_back(run({races[1]}, rounds).front());
  print_rates((toll::name_of(scheme) + ", wall microseconds").c_str(),
              (std::to_string(millions) + "M").c_str(), "1M", races, results);
  std::printf("%-44s %8.1f %8.1f\n%-44s %8.2f %8.2f\n", "seconds to open settlement", large_seal,
              small_seal, "gigabytes on disk", large.gigabytes(), small.gigabytes());
  std::fflush(stdout);
}

}  // namespace

void run_toll_store(std::size_t millions) {
  std::printf(
      "\nThe store of sightings. Each ratio is the larger store's rate over the smaller's.\n");
  compare(toll::v1::SCHEME_TIME_BOUND, millions);
  compare(toll::v1::SCHEME_NO_RECORD, millions);
}

}  // namespace pairgate::bench
