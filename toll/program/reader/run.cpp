// `reader run`.
#include <boost/asio/signal_set.hpp>
#include <condition_variable>
#include <csignal>
#include <future>
#include <iostream>

#include "base/clock_file.hpp"
#include "base/text.hpp"
#include "cmdline/output/stream.hpp"
#include "program/commands.hpp"
#include "program/reader/admission_line.hpp"
#include "program/reader/camera_feed.hpp"
#include "program/reader/receiver.hpp"

namespace pairgate::toll::roadside {
namespace {

using namespace std::chrono_literals;
using Steady = std::chrono::steady_clock;

constexpr auto longest_stall = 2s;
constexpr auto heartbeat = 5s;
constexpr auto last_upload_time = 5s;

struct RunOptions {
  std::string name;
  std::string folder;
  std::string state;
  std::string position;
  std::string camera;
  std::string radio = "127.0.0.1:50070";
  std::string clock_file;
};

// False once it is time to stop.
bool rest(const std::stop_token& stop, std::chrono::milliseconds time) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
  return !stop.stop_requested();
}

// Notes a trouble when it starts, changes or ends, and not each time that it is met.
struct Trouble {
  std::string start;
  std::string end;
  std::string cause{};
  std::chrono::milliseconds hint{};  // the server's, at the last attempt

  void set(const std::string& now) {
    if (now != cause) warn(now.empty() ? end : start + now);
    cause = now;
  }

  bool attempt(const std::function<void()>& action) {
    hint = {};
    try {
      action();
      set("");
    } catch (const ServiceError& error) {
      hint = error.retry_after();
      set(error.what());
    } catch (const std::exception& error) {
      set(error.what());
    }
    return cause.empty();
  }
};

void keep_judging(const std::stop_token& stop, Reader& reader, const Receiver& radio) {
  Trouble disk{"cannot queue records: ", "records are being queued again"};
  while (rest(stop, 200ms)) disk.attempt([&] { reader.judge_until(radio.heard_until()); });
}

void keep_uploading(const std::stop_token& stop, Reader& reader) {
  Trouble link{"working offline: ", "online again"};
  Trouble quarantine{"quarantined, so the server discards its records: ",
                     "released from quarantine"};
  Trouble schedule{"nothing can be judged: ", "the schedule has arrived"};
  std::uint64_t refused = 0;
  std::chrono::milliseconds pause = 100ms;
  Steady::time_point due = Steady::now();
  do {
    if (reader.counts().backlog == 0 && Steady::now() < due) continue;
    const bool is_online = link.attempt([&] { reader.upload(); });
    const ReaderCounts counts = reader.counts();
    quarantine.set(counts.quarantine);
    schedule.set(counts.periods == 0 ? "this reader has no schedule yet" : "");
    if (std::exchange(refused, counts.refused) != counts.refused)
      warn("the server refused a record as invalid, so it was dropped");
    pause = is_online ? 100ms : std::min<std::chrono::milliseconds>(2 * pause, heartbeat);
    pause = std::max(pause, std::min<std::chrono::milliseconds>(link.hint, 1min));
    if (is_online) due = Steady::now() + (counts.periods == 0 ? 1s : heartbeat);
  } while (rest(stop, pause));
  link.attempt([&] { reader.upload(); });
}

void print_counts(const GlobalOptions& global, const Reader& reader, const Receiver& radio,
                  const CameraFeed& camera) {
  const ReaderCounts counts = reader.counts();
  Json object{{"datagrams", counts.datagrams},
              {"dropped", radio.dropped()},
              {"junk", counts.junk},
              {"ignored", counts.ignored},
              {"invalid", counts.invalid},
              {"passages", counts.passages},
              {"bad_rows", camera.bad_rows()},
              {"unjudged", counts.unjudged},
              {"suspicions", counts.suspicions},
              {"conflicts", counts.conflicts},
              {"refused", counts.refused},
              {"resent", counts.resent},
              {"backlog", counts.backlog},
              {"periods", counts.periods}};
  std::string text;
  for (const auto& count : object.items())
    text += (text.empty() ? "" : ", ") + count.key() + ' ' + json_text(count.value());
  object["quarantine"] = counts.quarantine;
  if (!counts.quarantine.empty()) text += "; quarantined: " + printable(counts.quarantine);
  global.print(object, text + '\n');
}

Place position_in(std::string_view text) {
  const std::size_t comma = text.find(',');
  try {
    const bool is_pair = comma != std::string_view::npos && comma == text.rfind(',');
    return place_at(text.substr(0, comma), is_pair ? text.substr(comma + 1) : "");
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(std::string("--position: ") + error.what());
  }
}

// A thread whose failure ends the run.
class Worker {
 public:
  Worker(asio::io_context& context, const std::function<void(const std::stop_token&)>& work)
      : done_(std::async(std::launch::async, [&context, work, stop = stop_.get_token()] {
          try {
            work(stop);
          } catch (...) {
            context.stop();
            throw;
          }
        })) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() { stop_.request_stop(); }

  // False if it is still busy after that time.
  bool stop_within(std::chrono::seconds time) {
    stop_.request_stop();
    return done_.wait_for(time) == std::future_status::ready;
  }
  void stop() {
    stop_.request_stop();
    done_.wait();
  }
  void rethrow() { done_.get(); }

 private:
  std::stop_source stop_;
  std::future<void> done_;
};

ExitStatus run(const GlobalOptions& global, const RunOptions& options) {
  // A closed terminal must not leave the road unwatched.
  std::signal(SIGHUP, SIG_IGN);
  const bool is_simulated = !options.clock_file.empty();
  if (is_simulated && !global.client.insecure)
    throw std::invalid_argument("--clock-file is for trials, and needs --insecure");
  const Place place = position_in(options.position);
  const Clock clock = clock_in(options.clock_file);
  // No simulated time passes while this process is held up.
  const auto patience = is_simulated ? std::chrono::nanoseconds::max() : longest_stall;

  asio::io_context context(1);
  asio::signal_set endings(context, SIGINT, SIGTERM);
  asio::signal_set questions(context, SIGUSR1);
  CameraFeed camera = naming_file(
      options.camera, [&] { return CameraFeed(options.camera, global.encoding, clock, patience); });
  Receiver radio(context, options.radio, clock, patience);
  Reader reader(options.folder,
                {options.name, global.client, place, is_simulated ? clock : Clock(),
                 is_simulated ? std::filesystem::absolute(options.clock_file).string() : "",
                 options.state, admission_in_profile(global.client.profile), warn});
  say("listening on " + radio.address());

  radio.start(reader);
  endings.async_wait([&](const boost::system::error_code&, int) { context.stop(); });
  std::function<void(const boost::system::error_code&, int)> answer;
  answer = [&](const boost::system::error_code&, int) {
    print_counts(global, reader, radio, camera);
    questions.async_wait(answer);
  };
  questions.async_wait(answer);
  Worker uploader(context, [&](const auto& stop) { keep_uploading(stop, reader); });
  Worker judge(context, [&](const auto& stop) { keep_judging(stop, reader, radio); });
  Worker watcher(context, [&](const auto& stop) { camera.feed(reader, stop); });
  context.run();

  radio.catch_up();
  reader.miss(radio.heard_until(), year_10000);
  watcher.stop();
  judge.stop();
  reader.judge(true);
  const bool is_idle = uploader.stop_within(last_upload_time);
  print_counts(global, reader, radio, camera);
  const auto status = camera.bad_rows() == 0 ? ExitStatus::success : ExitStatus::invalid;
  for (Worker* worker : {&watcher, &judge}) worker->rethrow();
  // A call cannot be interrupted, and the queue is safe at any moment.
  if (!is_idle) std::_Exit(static_cast<int>(status));
  uploader.rethrow();
  return status;
}

}  // namespace

void warn(const std::string& text) { std::cerr << "pairgate-toll: " + printable(text) + '\n'; }

}  // namespace pairgate::toll::roadside

void pairgate::toll::add_reader_command(Command program) {
  static roadside::RunOptions options;
  const Command run =
      program.group("reader", "Check traffic at the roadside")
          .add("run", roadside::run, options,
               "Hear broadcasts, match them with a camera's plates, and upload them");
  run.footer("It runs until SIGINT or SIGTERM, and then prints its counts. So does SIGUSR1.");
  run.text("--name", "NAME", options.name, "As given to `readers add`").required();
  run.text("--folder", "DIR", options.folder, "For its queue, and its copy of the schedule")
      .required();
  run.text("--state", "DIR", options.state,
           "For the keys of its plates, apart from the folder\n"
           "(default: $XDG_STATE_HOME/pairgate, or ~/.local/state/pairgate)");
  run.text("--position", "LAT,LON", options.position,
           "Where it stands, in degrees, until the camera's feed says otherwise")
      .required();
  run.text("--camera", "FILE", options.camera,
           "CSV or JSON Lines, from a growing file, a FIFO or \"-\": plate, and\n"
           "optionally time, class, sources, latitude and longitude")
      .required();
  run.text("--radio", "HOST:PORT", options.radio,
           "Where to hear UDP datagrams (default: " + options.radio + ')');
  run.text("--clock-file", "FILE", options.clock_file,
           "Take the time from this file, in seconds since 1970 (needs --insecure)");
}
