#include "toll_rules/reader_health.hpp"

#include <fmt/format.h>

#include "base/time.hpp"
#include "protocol/hashes.hpp"

namespace pairgate::toll::backend {
namespace {

constexpr std::size_t window = 64;
constexpr std::ptrdiff_t longest_run = 12;
constexpr int time_bytes = 5;
constexpr int tag_bytes = 3;

}  // namespace

ReaderHealth::ReaderHealth(Transaction db, const v1::UploadRequest& request)
    : request_(request), reader_(reader_of(db, request)) {
  Unpacker recent(reader_.recent, "a reader's history");
  for (std::size_t left = reader_.recent.size() / (time_bytes + tag_bytes); left > 0; --left)
    recent_.push_back({static_cast<Seconds>(recent.number(time_bytes)), recent.number(tag_bytes)});
}

// A request can be slow to arrive, but never early.
void ReaderHealth::check_clock(Seconds allowance, Seconds now) {
  const Seconds ahead = request_.clock_time() - now;
  is_punctual_ = -ahead <= allowance + 2;
  if (!quarantine().empty() || (ahead <= allowance + 2 && -ahead <= allowance + 30)) return;
  reader_.quarantine = fmt::format("its clock was {} s {} at {}", std::abs(ahead),
                                   ahead > 0 ? "ahead" : "behind", utc_time(now));
}

bool ReaderHealth::take(std::int64_t sequence) {
  if (sequence <= reader_.sequence) return false;
  reader_.missing +=
      sequence - std::max(reader_.sequence + 1, stored(request_.run().first_sequence()));
  reader_.sequence = sequence;
  ++reader_.records;
  return true;
}

std::optional<std::pair<Seconds, Seconds>> ReaderHealth::count_passage(
    Seconds time, bool is_suspicious, const std::optional<std::string>& plate) {
  Passage passage{is_suspicious ? time : 0, 0};
  if (is_suspicious && plate) {
    const Digest digest = tagged_hash("suspect", {view_of(*plate)});
    passage.tag = number_in(ByteView(digest).first(tag_bytes)) | 1;
    if (std::ranges::count(recent_, passage.tag, &Passage::tag) > 0) return std::nullopt;
  }
  if (recent_.size() == window) recent_.erase(recent_.begin());
  recent_.push_back(passage);

  std::vector<Seconds> rejected;
  rejected.reserve(recent_.size());
  for (const Passage& each : recent_) rejected.push_back(each.time);
  const auto run = std::find(rejected.rbegin(), rejected.rend(), 0) - rejected.rbegin();
  if (run >= longest_run) rejected.erase(rejected.begin(), rejected.end() - run);
  const std::size_t among = rejected.size();
  std::erase(rejected, 0);
  if (run < longest_run && rejected.size() <= window / 2) return std::nullopt;
  reader_.quarantine = fmt::format("it rejected {} of its last {} passages, up to {}",
                                   rejected.size(), among, utc_time(time));
  recent_.clear();
  const auto [first, last] = std::minmax_element(rejected.begin(), rejected.end());
  return std::pair(*first, *last + 1);
}

void ReaderHealth::save(Transaction db, Seconds now) {
  reader_.recent.clear();
  for (const Passage& each : recent_) {
    put_number(reader_.recent, each.time, time_bytes);
    put_number(reader_.recent, each.tag, tag_bytes);
  }
  save_reader(db, reader_, request_, now);
}

}  // namespace pairgate::toll::backend
