#include "reader/reader.hpp"

#include "base/state_folder.hpp"
#include "protocol/names.hpp"
#include "reader/erasing_clock.hpp"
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

reader::QueueOptions queue_options(const std::filesystem::path& folder,
                                   const ReaderOptions& options) {
  reader::QueueOptions made{(options.state.empty() ? default_state_folder() : options.state) /
                            "readers"};
  if (options.clock) made.clock = options.clock_name.empty() ? folder.string() : options.clock_name;
  if (options.note) made.note = options.note;
  return made;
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
        first_admission(std::move(options.admission)),
        note(options.note ? options.note : [](const std::string& /*text*/) {}),
        inbox(options.clock, options.place),
        queue(folder, queue_options(folder, options)),
        erasing_clock(folder, options.clock != nullptr),
        judge(inbox.now()) {
    try {
      adopt(Schedule::decode(queue.schedule()));
    } catch (const KeyListError& error) {
      note(std::string("its copy of the schedule is fetched anew: ") + error.what());
      adopt({});
    }
    expire();
  }

  void expire() {
    const reader::ErasingClock::Reading time = erasing_clock.read(inbox.now());
    queue.expire(time.passed, time.is_now);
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
    // The saved copy may have been lost to damage.
    if (const std::string encoding = fetched.encode(); encoding != queue.schedule())
      queue.save_schedule(encoding);
    if (fetched.size() != known->size()) adopt(std::move(fetched));
    has_newest_schedule = true;
  }

  v1::UploadRequest next_request(std::size_t items) {
    std::uint64_t junk = 0;
    tally([&](const ReaderCounts& so_far) { junk = so_far.junk; });
    expire();
    return queue.front(items, junk);
  }

  // False if the server takes neither receipt, or there is none.
  bool ask_for_readmission() {
    for (const std::string& encoding : {first_admission, queue.admission()}) {
      v1::ReadmitRequest request;
      if (encoding.empty() || !request.mutable_admission()->ParseFromString(encoding)) continue;
      try {
        fetch_schedule();  // the server checks a receipt by the schedule's key
        link.call<v1::ReadmitResponse>(request);
        note("the server had lost this reader's credential, and has taken it back");
        return true;
      } catch (const ServiceError& error) {
        if (error.code() != Code::permission_denied) throw;
      }
    }
    return false;
  }

  v1::UploadResponse call(v1::UploadRequest& request) {
    request.set_reader(name);
    request.set_wants_admission(!has_admission);
    for (bool has_asked = false;; has_asked = true) {
      try {
        request.set_clock_time(inbox.now());
        return link.call<v1::UploadResponse>(request);
      } catch (const ServiceError& error) {
        if (error.code() != Code::unauthenticated || has_asked || !ask_for_readmission()) throw;
      }
    }
  }

  // Returns whether records may be owed again.
  bool send(v1::UploadRequest& request) {
    const v1::UploadResponse response = call(request);
    if (response.results_size() != (response.send_again() ? 0 : request.records_size()))
      throw link.bad_response("did not answer for each record");
    queue.acknowledge(*current_schedule(), request, response);
    has_admission = has_admission || response.has_admission();
    server_schedule_size = response.schedule_size();
    has_newest_schedule =
        !response.send_again() && response.schedule_size() == current_schedule()->size();
    if (response.send_again() && request.keeping().acknowledged() > 0)
      note("the server has had a setback, so the records that are kept are sent again");
    tally([&](ReaderCounts& so_far) {
      if (request.keeping().again()) {
        so_far.resent += response.results_size();
      } else {
        so_far.conflicts += conflicts_in(request, response);
      }
      so_far.quarantine = response.quarantine();
    });
    erasing_clock.compare(request.clock_time(), response.time());
    return response.send_again() || request.keeping().has_more();
  }

  // The server would call a lost period's broadcasts invalid, and they would be gone.
  void require_whole_schedule() {
    if (server_schedule_size >= current_schedule()->size()) return;
    v1::UploadRequest heartbeat = next_request(0);
    send(heartbeat);
    if (server_schedule_size < current_schedule()->size())
      throw link.bad_response("has lost entries of the schedule, and has not taken them back");
  }

  // Halving the request finds a record that the server refuses, and suits it to a slow link.
  // False if there is no more to send.
  bool send_front() {
    require_whole_schedule();
    v1::UploadRequest request = next_request(most_items);
    try {
      const bool owes = send(request);
      if (!request.records().empty()) most_items = std::min(2 * most_items, max_request_items);
      return owes || (!request.records().empty() && queue.size() > 0);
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
      queue.drop(request);
      tally([](ReaderCounts& so_far) { ++so_far.refused; });
      return true;
    }
  }

  const std::string name;
  const Link link;
  const std::string first_admission;
  const reader::Note note;
  reader::Inbox inbox;
  reader::Queue queue;
  reader::ErasingClock erasing_clock;

  std::mutex mutex;
  ReaderCounts counts;
  std::shared_ptr<const Schedule> schedule;

  std::mutex judging;
  reader::Judge judge;
  std::vector<reader::Entry> unsaved;
  bool has_stepped = false;

  std::mutex uploading;
  bool has_newest_schedule = false;
  std::size_t server_schedule_size = 0;  // as it last said
  bool has_admission = false;            // for this process's key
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
    // The machine may have been put back to a snapshot, with this process in it.
    if (state.has_stepped) state.queue.begin_run();
    state.has_stepped = false;
    state.queue.append(state.unsaved);
    state.unsaved = {};
  };
  state.expire();
  // While the disk fails, the rest waits in the inbox, which is bounded.
  save();
  reader::Delivery delivery = state.inbox.take();
  state.has_stepped = delivery.clock_stepped;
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
    has_more = state.send_front();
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
