#include "telemetry/log.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spdlog/async.h>
#include <spdlog/details/null_mutex.h>
#include <spdlog/sinks/base_sink.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <system_error>
#include <thread>

#include "base/file_descriptor.hpp"
#include "base/time.hpp"
#include "telemetry/format.hpp"
#include "telemetry/library_logs.hpp"

namespace pairgate::telemetry {
namespace {

constexpr std::size_t max_waiting_lines = 4096;
constexpr std::chrono::seconds flush_patience{1};

std::atomic<Level> least_level = Level::info;
std::atomic<LogFormat> log_format = LogFormat::json;
std::atomic<std::size_t> lines_given = 0;
std::atomic<std::size_t> lines_done = 0;  // written, or known to be dropped

constexpr const char* standard_error = "/proc/self/fd/2";
std::filesystem::path log_file;  // empty unless standard error is a regular file

std::string line_of(Level level, std::string_view message, std::initializer_list<Field> fields) {
  constexpr std::array<std::string_view, 4> level_names{"debug", "info", "warning", "error"};
  const std::string_view level_name = level_names[static_cast<std::size_t>(level)];
  const std::string time = utc_milliseconds(std::chrono::system_clock::now());
  const auto value_of = [](const Field& field) {
    const auto* const text = std::get_if<std::string_view>(&field.value);
    return text ? Json(clipped(*text)) : Json(std::get<std::int64_t>(field.value));
  };
  if (log_format == LogFormat::json) {
    Json event{{"time", time}, {"level", level_name}, {"message", clipped(message)}};
    for (const Field& field : fields) event[std::string(field.name)] = value_of(field);
    return visible_json(event) + '\n';
  }
  std::string line = fmt::format("{} {} {}", time, level_name, escaped(message));
  for (const Field& field : fields)
    line += fmt::format(" {}={}", field.name, visible_json(value_of(field)));
  return line + '\n';
}

// Not through stdio: a stalled write would hold a lock that others need, even to exit.
void write_out(std::string_view line) {
  while (!line.empty()) {
    const ssize_t count = write(STDERR_FILENO, line.data(), line.size());
    pollfd room{STDERR_FILENO, POLLOUT, 0};
    if (count > 0)
      line.remove_prefix(count);
    else if (errno != EAGAIN || poll(&room, 1, -1) < 0)
      return;
  }
}

// Runs on the queue's one thread.
class Sink : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
 public:
  explicit Sink(spdlog::details::thread_pool& queue) : queue_(queue) {}

 protected:
  void sink_it_(const spdlog::details::log_msg& message) override {
    const std::size_t dropped = queue_.overrun_counter() - reported_;
    reported_ += dropped;
    if (dropped > 0)
      write_out(line_of(Level::warning, "log lines were dropped", {{"count", dropped}}));
    write_out({message.payload.data(), message.payload.size()});
    lines_done += dropped + 1;
  }

  void flush_() override {}

 private:
  spdlog::details::thread_pool& queue_;
  std::size_t reported_ = 0;
};

// With SIGPIPE among them, a reader that has left is only a failed write.
void block_signals() {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
}

struct Writer {
  Writer() { std::atexit(flush_log); }

  std::shared_ptr<spdlog::details::thread_pool> queue =
      std::make_shared<spdlog::details::thread_pool>(max_waiting_lines, 1, block_signals);
  std::shared_ptr<spdlog::logger> logger = std::make_shared<spdlog::async_logger>(
      "", std::make_shared<Sink>(*queue), queue, spdlog::async_overflow_policy::overrun_oldest);
};

spdlog::logger& logger() {
  // Never destroyed: its thread may be stalled, and others may log while the process ends.
  static const Writer* const writer = new Writer;
  return *writer->logger;
}

}  // namespace

void start_log(Level least, LogFormat format) {
  least_level = least;
  log_format = format;
  std::error_code unknown;
  log_file = std::filesystem::canonical(standard_error, unknown);
  if (!std::filesystem::is_regular_file(log_file, unknown)) log_file.clear();
  logger();
  take_over_library_logs();
}

void log(Level level, std::string_view message, std::initializer_list<Field> fields) noexcept {
  if (level < least_level) return;
  try {
    const std::string line = line_of(level, message, fields);
    spdlog::logger& target = logger();
    ++lines_given;
    target.log(spdlog::level::info, spdlog::string_view_t(line));
  } catch (...) {  // NOLINT(bugprone-empty-catch): out of memory, with nowhere left to say so
  }
}

void reopen_log() {
  std::error_code unknown;
  struct stat moved{};
  if (log_file.empty() || std::filesystem::equivalent(standard_error, log_file, unknown) ||
      fstat(STDERR_FILENO, &moved) != 0)
    return;
  const bool is_output_too =
      std::filesystem::equivalent(standard_error, "/proc/self/fd/1", unknown);
  // Whoever can write to its folder must not be able to turn the log on another file, or stall it.
  const FileDescriptor file(
      open(log_file.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK,
           moved.st_mode & 0666));
  if (!file.is_open() || dup2(file.number(), STDERR_FILENO) < 0) {
    const std::string cause = std::generic_category().message(errno);
    log(Level::warning, "cannot open the log anew, so it goes on in the file that was moved",
        {{"file", log_file.string()}, {"cause", cause}});
  } else if (is_output_too) {
    dup2(file.number(), STDOUT_FILENO);
  }
}

void flush_log() {
  const std::size_t goal = lines_given;
  const auto deadline = std::chrono::steady_clock::now() + flush_patience;
  while (lines_done < goal && std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

}  // namespace pairgate::telemetry
