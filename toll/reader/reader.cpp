#include "reader/reader.hpp"

#include "protocol/names.hpp"
#include "reader/judge.hpp"
#include "reader/queue.hpp"

namespace pairgate::toll {
namespace {

using Code = ServiceError::Code;

constexpr std::size_t max_source_bytes = 64;
constexpr std::size_t max_class_bytes = 32;
constexpr std::chrono::milliseconds longest_attempt = std::chrono::seconds(20);

// A request that was sent again would tell the server a stale time.
ClientOptions for_single_attempts(ClientOptions options) {
  options.retry_timeout = {};
  options.request_timeout = std::min(options.request_timeout, longest_attempt);
  return options;
}

bool has_sound_sources(const Passage& passage) {
  const auto is_long = [](const std::string& source) { return source.size() > max_source_bytes; };
  return !passage.sources ||
         (passage.sources->size() <= max_sources &&
          std::none_of(passage.sources->begin(), passage.sources->end(), is_long));
}

std::size_t items_in(const v1::UploadRequest& request) {
  int broadcasts = 0;
  for (const v1::Record& record : request.records()) broadcasts += record.broadcasts_size();
  return std::max(broadcasts, request.records_size());
}

std::uint64_t conflicts_in(const v1::UploadRequest& request, const v1::UploadResponse& response) {
  std::uint64_t count = 0;
  for (int i = 0; i < response.results_size(); ++i) {
    if (request.records(i).kind() == v1::RECORD_KIND_IDENTIFICATION) continue;
    for (const int verdict : {v1::SIGHTING_VERDICT_CONFLICT, v1::SIGHTING_VERDICT_BLOCKED})
      count += std::ranges::count(response.results(i).verdicts(), verdict);
  }
  return count;
}

}  // namespace

struct Reader::State {
  State(const std::filesystem::path& folder, ReaderOptions options)
      : name(std::move(options.name)),
        link(for_single_attempts(std::move(options.server))),
        inbox(std::move(options.clock), options.place),
        queue(folder),
        judge(inbox.now()) {
    adopt(Schedule::decode(queue.schedule()));
    queue.expire(inbox.now());
  }

  void tally(const std::function<void(ReaderCounts&)>& change) {
    const std::lock_guard lock(mutex);
    change(counts);
  }

  std::shared_ptr<const Schedule> current_schedule() {
    const std::lock_guard lock(mutex);
    return schedule;
  }

  void adopt(Schedule fetched) {
    const std::lock_guard lock(mutex);
    counts.periods = fetched.period_count();
    schedule = std::make_shared<const Schedule>(std::move(fetched));
  }

  void fetch_schedule() {
    const auto known = current_schedule();
    Schedule fetched = link.schedule(*known);
    if (fetched.size() != known->size()) {
      queue.save_schedule(fetched.encode());
      adopt(std::move(fetched));
    }
    has_newest_schedule = true;
  }

  v1::UploadRequest next_request(std::size_t items) {
    std::uint64_t junk = 0;
    tally([&](const ReaderCounts& so_far) { junk = so_far.junk; });
    queue.expire(inbox.now());
    return queue.front(items, junk);
  }

  void send(v1::UploadRequest& request) {
    request.set_reader(name);
    request.set_clock_time(inbox.now());
    const auto response = link.call<v1::UploadResponse>(request);
    if (response.results_size() != request.records_size())
      throw link.bad_response("did not answer for each record");
    queue.acknowledge(request, response);
    has_newest_schedule = response.schedule_size() == current_schedule()->size();
    tally([&](ReaderCounts& so_far) {
      so_far.conflicts += conflicts_in(request, response);
      so_far.quarantine = response.quarantine();
    });
  }

  // Halving the request finds a record that the server refuses, and suits it to a slow link.
  // False if there was no record to send.
  bool send_front() {
    v1::UploadRequest request = next_request(most_items);
    try {
      send(request);
      if (!request.records().empty()) most_items = std::min(2 * most_items, max_request_items);
    } catch (const ServiceError& error) {
      const bool is_refusal = error.code() == Code::invalid_argument;
      if (request.records().empty() || (!is_refusal && error.code() != Code::deadline_exceeded))
        throw;
      most_items = std::max<std::size_t>(1, items_in(request) / 2);
      if (!is_refusal) throw;
      // If this is refused too, it is not a record that is at fault.
      v1::UploadRequest heartbeat = next_request(0);
      send(heartbeat);
      if (request.records_size() > 1) return true;
      queue.acknowledge(request, {});
      tally([](ReaderCounts& so_far) { ++so_far.refused; });
    }
    return !request.records().empty();
  }

  const std::string name;
  const Link link;
  reader::Inbox inbox;
  reader::Queue queue;

  std::mutex mutex;
  ReaderCounts counts;
  std::shared_ptr<const Schedule> schedule;

  std::mutex judging;
  reader::Judge judge;
  std::vector<reader::Entry> unsaved;

  std::mutex uploading;
  bool has_newest_schedule = false;
  std::size_t most_items = max_request_items;
};

Reader::Reader(const std::filesystem::path& folder, ReaderOptions options)
    : state_(std::make_unique<State>(folder, std::move(options))) {}

Reader::~Reader() = default;

void Reader::move_to(Place place) { state_->inbox.move_to(place); }

void Reader::miss(Seconds from, Seconds until) { state_->inbox.miss(from, until); }

void Reader::hear(ByteView datagram, std::string_view source) {
  std::optional<Broadcast> broadcast = Broadcast::decode(datagram);
  const bool is_kept = broadcast && source.size() <= max_source_bytes &&
                       state_->inbox.add(std::move(*broadcast), source);
  state_->tally([&](ReaderCounts& counts) {
    ++counts.datagrams;
    if (!is_kept) ++counts.junk;
  });
}

void Reader::see(Passage passage) {
  const std::optional<std::string> key = plate_key(passage.plate);
  if (key && !is_text(passage.plate)) passage.plate = *key;
  if (passage.seen_class.size() > max_class_bytes) passage.seen_class = std::string();
  const bool is_kept = key && has_sound_sources(passage) && state_->inbox.add(std::move(passage));
  state_->tally([&](ReaderCounts& counts) {
    ++counts.passages;
    if (!is_kept) ++counts.unjudged;
  });
}

void Reader::judge(bool all) { judge_until(all ? reader::Judge::everything : state_->inbox.now()); }

void Reader::judge_until(Seconds time) {
  State& state = *state_;
  const std::lock_guard lock(state.judging);
  const auto save = [&] {
    state.queue.append(state.unsaved);
    state.unsaved = {};
  };
  state.queue.expire(state.inbox.now());
  // While the disk fails, the rest waits in the inbox, which is bounded.
  save();
  reader::Delivery delivery = state.inbox.take();
  // Its clock or its position may be wrong, and then its suspects would be honest drivers.
  if (!counts().quarantine.empty())
    delivery.coverage.miss(delivery.time - reader::memory_span, delivery.time);
  reader::Findings found = state.judge.judge(*state.current_schedule(), std::move(delivery), time);
  state.unsaved = std::move(found.entries);
  state.tally([&](ReaderCounts& counts) {
    counts.ignored += found.ignored;
    counts.invalid += found.invalid;
    counts.unjudged += found.unjudged;
    counts.suspicions += found.suspicions;
  });
  save();
}

void Reader::upload() {
  State& state = *state_;
  const std::lock_guard lock(state.uploading);
  // First, so that nothing goes to another toll's server.
  if (!state.has_newest_schedule) state.fetch_schedule();
  for (bool has_more = true; has_more;) {
    has_more = state.send_front() && state.queue.size() > 0;
    if (!state.has_newest_schedule) state.fetch_schedule();
  }
}

ReaderCounts Reader::counts() const {
  const std::lock_guard lock(state_->mutex);
  ReaderCounts counts = state_->counts;
  counts.backlog = state_->queue.size();
  return counts;
}

}  // namespace pairgate::toll
