#include "toll_rules/scrubber.hpp"

#include <algorithm>

#include "telemetry/log.hpp"
#include "toll_rules/fields.hpp"
#include "toll_store/checks.hpp"
#include "toll_store/vehicles.hpp"

namespace pairgate::toll::backend {
namespace {

using SteadyClock = std::chrono::steady_clock;

constexpr std::chrono::seconds wait_for_a_check{2};
constexpr std::chrono::milliseconds scrub_stint{10};  // and then it rests for as long
constexpr std::chrono::seconds least_scrub_gap{5};
constexpr std::chrono::hours most_scrub_gap{12};
constexpr int scrub_gap_factor = 50;  // times as long as the last took

}  // namespace

Scrubber::~Scrubber() {
  {
    const std::scoped_lock lock(mutex_);
    is_stopping_ = true;
  }
  changed_.notify_all();
  if (thread_.joinable()) thread_.join();
}

bool Scrubber::finds_sound() {
  std::unique_lock lock(mutex_);
  if (!thread_.joinable()) thread_ = std::thread([this] { run(); });
  return changed_.wait_for(lock, wait_for_a_check, [&] { return settled_doubts_ == doubts_; }) &&
         !damage_;
}

void Scrubber::require_sound() {
  if (finds_sound()) return;
  if (damage()) {
    throw Refusal(Code::unavailable, "BOOKS_DAMAGED",
                  "the toll's records are damaged, so it makes no bill and charges no deadline "
                  "until its operator has restored them: see `pairgate-toll status`");
  }
  throw Refusal(Code::unavailable, "CHECKING_BOOKS", "the toll is checking its books", {},
                std::chrono::seconds(1));
}

std::optional<std::string> Scrubber::damage() {
  const std::scoped_lock lock(mutex_);
  return damage_;
}

void Scrubber::consider(const std::exception& error) {
  if (!damage_in(error)) return;
  const std::scoped_lock lock(mutex_);
  if (!damage_) ++doubts_;
  changed_.notify_all();
}

// It does not rest while bills are waiting.
bool Scrubber::pause() {
  std::unique_lock lock(mutex_);
  if (SteadyClock::now() - rested_ >= scrub_stint) {
    changed_.wait_for(lock, scrub_stint,
                      [&] { return is_stopping_ || settled_doubts_ != doubts_; });
    rested_ = SteadyClock::now();
  }
  return !is_stopping_;
}

void Scrubber::conclude(std::optional<std::string> damage, std::uint64_t doubts) {
  const std::scoped_lock lock(mutex_);
  if (is_stopping_) return;
  damage_ = std::move(damage);
  settled_doubts_ = damage_ ? doubts_ : doubts;
  changed_.notify_all();
}

void Scrubber::check_all() {
  std::unique_lock lock(mutex_);
  const std::uint64_t doubts = doubts_;
  const bool is_first = settled_doubts_ == 0;
  lock.unlock();
  const auto goes_on = [this] { return pause(); };
  const auto run_step = [&](const std::function<void(Snapshot)>& step) {
    if (!pause()) throw std::runtime_error("the server is stopping");
    store_.read(step);
  };
  std::string remedy;  // an error about a file has its own
  try {
    store_.check_book_pages(goes_on);
    remedy = "stop the toll, and restore its last backup";
    const bool lacks_fingerprints = check_books(run_step);
    remedy.clear();
    // The sightings are far larger, and a bad page of theirs fails the return that reads it.
    if (is_first) conclude(std::nullopt, doubts);
    store_.check_sighting_pages(goes_on);
    conclude(std::nullopt, doubts);
    for (std::int64_t after = 0; lacks_fingerprints && pause();) {
      after =
          store_.write(everything, [&](Transaction db) { return take_fingerprints(db, after); });
      if (after == 0) break;
    }
  } catch (const std::exception& error) {
    const auto cause = damage_in(error);
    if (!cause) throw;
    conclude(remedy.empty() ? *cause : "the books are damaged (" + *cause + "): " + remedy, doubts);
  }
}

void Scrubber::run() {
  while (pause()) {
    const auto start = SteadyClock::now();
    SteadyClock::duration gap = std::chrono::seconds(1);
    bool has_ended = false;
    try {
      check_all();
      has_ended = true;
      gap = std::clamp<SteadyClock::duration>(scrub_gap_factor * (SteadyClock::now() - start),
                                              least_scrub_gap, most_scrub_gap);
    } catch (const std::exception& error) {
      // An outage is a problem of its own.
      log(telemetry::Level::debug, "a check of the books was cut short", {{"cause", error.what()}});
    }
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, gap,
                      [&] { return is_stopping_ || (has_ended && settled_doubts_ != doubts_); });
  }
}

}  // namespace pairgate::toll::backend
