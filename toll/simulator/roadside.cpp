#include "simulator/roadside.hpp"

#include <algorithm>

namespace pairgate::toll::simulator {
namespace {

constexpr Seconds clock_fault = -3 * hour;
constexpr std::size_t passages_in_a_batch = 128;
// A server quarantines a reader for 12 suspicious passages running, or for 33 of 64.
constexpr std::size_t recent_passages = 64;
constexpr std::ptrdiff_t most_running = 9;
constexpr std::ptrdiff_t most_recent = 28;

bool is_healthy(Duty duty) { return duty != Duty::late && duty != Duty::wrong_clock; }

}  // namespace

Roadside::Roadside(const Plan& plan, Servers& servers, Pacer& pacer, Truth& truth)
    : plan_(plan),
      servers_(servers),
      pacer_(pacer),
      truth_(truth),
      random_(Random(plan.options.seed).next()),
      time_(servers.now()) {
  std::filesystem::create_directory(servers.folder() / "readers");
  for (Post& post : posts_) start_shift(post);
}

void Roadside::watch(std::span<const Pass* const> together) {
  time_ = together.front()->leg.time;
  for (Post& post : posts_) {
    if (post.site == together.front()->leg.site) watch(post, together);
  }
}

void Roadside::upload(Duty duty, Seconds time) {
  time_ = time;
  for (Shift& shift : shifts_) {
    if (shift.post.duty != duty || shift.is_over) continue;
    if (duty == Duty::repeating) {
      shift.reader.reset();
      const std::filesystem::path copy = shift.folder.string() + "-copy";
      std::filesystem::copy(shift.folder, copy, std::filesystem::copy_options::recursive);
      upload(shift);
      shift.reader.reset();
      shift.folder = copy;
    }
    upload(shift);
    if (duty != Duty::online && duty != Duty::wrong_clock) shift.reader.reset();
  }
}

void Roadside::judge() {
  for (const Post& post : posts_) post.shift->reader->judge(true);
}

std::set<std::string> Roadside::wrong_clocks() const {
  std::set<std::string> names;
  for (const Shift& shift : shifts_) {
    if (shift.post.duty == Duty::wrong_clock) names.insert(shift.name);
  }
  return names;
}

void Roadside::count_into(Report& report) const {
  report.passages = passages_;
  report.datagrams = datagrams_;
  report.datagrams_lost = lost_;
}

// Each reader gets the schedule before it goes out.
void Roadside::start_shift(Post& post) {
  const std::string name = std::string(post.name) + '-' + std::to_string(++post.shifts);
  Seconds skew = post.duty == Duty::wrong_clock ? clock_fault : plan_.draw_skew(random_);
  // The passage at 23:59:58 must be in the period by this one's clock too.
  if (post.duty == Duty::offline) skew = -std::abs(skew);
  post.shift = &shifts_.emplace_back(Shift{post, name, servers_.folder() / "readers" / name, skew});
  upload(*post.shift);
}

// Real traffic is mostly honest, and a reader that sees mostly cheats would be taken for broken.
// So a fresh one takes over before that happens.
void Roadside::relieve_if_due(Post& post) {
  Shift& shift = *post.shift;
  const std::deque<bool>& recent = shift.were_suspicious;
  if (std::ranges::find(recent, false) - recent.begin() < most_running &&
      std::ranges::count(recent, true) < most_recent)
    return;
  shift.reader->judge(true);
  if (post.duty == Duty::online) {
    upload(shift);
    shift.is_over = true;
  }
  shift.reader.reset();
  start_shift(post);
}

void Roadside::watch(Post& post, std::span<const Pass* const> together) {
  if (is_healthy(post.duty)) relieve_if_due(post);
  Shift& shift = *post.shift;
  std::vector<Observation> observations;
  observations.reserve(together.size());
  for (const Pass* pass : together) observations.push_back(receive(shift, *pass));
  truth_.suspect(observations);
  for (Observation& each : observations) {
    shift.were_suspicious.push_front(each.suspicion.has_value());
    if (shift.were_suspicious.size() > recent_passages) shift.were_suspicious.pop_back();
    shift.queued.push_back(std::move(each));
  }
  if (shift.queued.size() % passages_in_a_batch < together.size()) shift.reader->judge(true);
}

Observation Roadside::receive(const Shift& shift, const Pass& pass) {
  Observation observation{pass.driver, time_ + shift.skew, pass.leg.site};
  std::set<std::string> sources;
  ++passages_;
  for (const Datagram& datagram : pass.sent) {
    ++datagrams_;
    if (random_.chance(plan_.options.loss)) {
      ++lost_;
      continue;
    }
    const std::string source =
        std::to_string(passages_) + ':' + std::to_string(datagram.label.interval);
    shift.reader->hear(datagram.bytes, source);
    sources.insert(source);
    observation.heard.push_back(datagram.label);
  }
  const Driver& driver = plan_.drivers[pass.driver];
  shift.reader->see({observation.time, driver.plate, driver.is_truck ? "truck" : "car",
                     std::vector(sources.begin(), sources.end())});
  return observation;
}

void Roadside::upload(Shift& shift) {
  servers_.set_time(time_);
  if (!shift.reader) {
    const Site site = shift.post.site;
    time_ -= minute;  // a reader that has only just begun to listen accuses nobody
    shift.reader = std::make_unique<Reader>(
        shift.folder, ReaderOptions{shift.name, servers_.client(Role::verify),
                                    Place::from_degrees(site.latitude(), site.longitude()),
                                    [this, &shift] { return time_ + shift.skew; }, "",
                                    servers_.folder() / "state"});
    time_ += minute;
  }
  pacer_.patiently([&] { shift.reader->upload(); });
  if (is_healthy(shift.post.duty)) {
    for (const Observation& each : shift.queued) truth_.take(each);
  }
  shift.queued.clear();
}

}  // namespace pairgate::toll::simulator
