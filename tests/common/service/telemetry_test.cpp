#include <fcntl.h>
#include <google/protobuf/wrappers.pb.h>
#include <grpcpp/grpcpp.h>
#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <list>
#include <thread>

#include "refusal/refusal.hpp"
#include "service_support/support.hpp"
#include "support/catch.hpp"
#include "support/seeded.hpp"
#include "telemetry/audit_log.hpp"
#include "telemetry/http_endpoint.hpp"
#include "telemetry/log.hpp"

namespace pairgate::test {
namespace {

using namespace telemetry;

void record(AuditLog& audit, const AuditEvent& event) {
  audit.record({&event, 1}, AuditLog::Durability::synced);
}

// As a full disk does, this lets a write stop part of the way.
struct FileSizeLimit {
  explicit FileSizeLimit(rlim_t bytes) {
    getrlimit(RLIMIT_FSIZE, &before);
    std::signal(SIGXFSZ, SIG_IGN);
    const rlimit limit{bytes, before.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~FileSizeLimit() { setrlimit(RLIMIT_FSIZE, &before); }

  rlimit before{};
};

TEST_CASE("any bytes stay text in the log") {
  const CapturedLog captured;
  log(Level::warning, hostile_text, {{"name", hostile_text}, {"count", -3}, {"plain", "zoë"}});
  log(Level::debug, "not shown");
  log(Level::info, "long", {{"text", std::string(100'000, 'x')}});
  Seeded random;
  for (int i = 0; i < 200; ++i) {
    const auto bytes = random.bytes(40);
    log(Level::info, std::string(bytes.begin(), bytes.end()));
  }

  const auto events = events_in(captured.text());
  REQUIRE(events.size() == 202);
  CHECK(events[0] == Event{{"time", events[0].at("time")},
                           {"level", "warning"},
                           {"message", hostile_text_read},
                           {"name", hostile_text_read},
                           {"count", "-3"},
                           {"plain", "zoë"}});
  CHECK_THAT(events[0].at("time"),
             Catch::Matchers::Matches(R"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z)"));
  CHECK(events[1].at("text") == std::string(2048, 'x') + "...");
}

TEST_CASE("an event is one line with no control character, in both formats") {
  const LogFormat format = GENERATE(LogFormat::text, LogFormat::json);
  const CapturedLog captured;
  start_log(Level::info, format);
  log(Level::info, hostile_text, {{"name", hostile_text}, {"count", 7}});
  const std::string line = captured.text();
  CHECK(count_of("\n", line) == 1);
  CHECK_FALSE(has_raw_bytes(line));
  CHECK(line.ends_with(format == LogFormat::text ? "\" count=7\n" : "\",\"count\":7}\n"));
}

TEST_CASE("gRPC's messages reach the log, a few at a time") {
  const CapturedLog captured;
  start_log(Level::info, LogFormat::json);
  // gRPC complains of each.
  for (int i = 0; i < 100; ++i) grpc::CreateChannel("ipv4:x", grpc::InsecureChannelCredentials());
  const std::size_t lines = count_of(R"("level":"warning","message":"grpc")", captured.text());
  CHECK(lines >= 1);
  CHECK(lines <= 30);
}

TEST_CASE("protobuf's messages reach the log") {
  const CapturedLog captured;
  start_log(Level::info, LogFormat::json);
  CHECK_FALSE(google::protobuf::StringValue().ParseFromString("\x0a\x01\xff"));
  const auto events = events_in(captured.text());
  REQUIRE(events.size() == 1);
  CHECK(events[0].at("message") == "protobuf");
  CHECK_HAS(events[0].at("detail"), "UTF-8");
}

TEST_CASE("a stalled reader costs lines, which are counted, and one that has left costs nothing") {
  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  const CapturedLog stalled(ends[1]);
  close(ends[1]);
  for (int i = 0; i < 10'000; ++i) log(Level::info, "nobody reads this yet");

  fcntl(ends[0], F_SETFL, O_NONBLOCK);
  std::string text;
  CHECK(eventually([&] {
    std::array<char, 4096> block{};
    for (ssize_t count = 0; (count = read(ends[0], block.data(), block.size())) > 0;)
      text.append(block.data(), count);
    std::size_t lines = 0;
    for (const Event& event : events_in(text.substr(0, text.rfind('\n') + 1)))
      lines += event.contains("count") ? std::stoul(event.at("count")) : 1;
    return lines == 10'000;
  }));
  CHECK(count_of("log lines were dropped", text) > 0);

  // SIGPIPE would end this program.
  close(ends[0]);
  log(Level::info, "nobody will read this");
}

TEST_CASE("the audit log has a line for each event, for its owner only") {
  const ScratchFolder folder;
  const fs::path file = folder.path() / "audit.jsonl";
  {
    AuditLog audit(file);
    record(audit,
           {"Sign", "ok", "alice", "0123", "ipv4:127.0.0.1:1", hostile_text, 2, 30, "bob", "more"});
    audit.record_later({"GetKey", "PERMISSION_DENIED"});
  }
  const auto events = events_in(text_of(file));
  REQUIRE(events.size() == 2);
  CHECK(events[0] == Event{{"version", "1"},
                           {"time", events[0].at("time")},
                           {"method", "Sign"},
                           {"outcome", "ok"},
                           {"caller", "alice"},
                           {"credential", "0123"},
                           {"peer", "ipv4:127.0.0.1:1"},
                           {"key", hostile_text_read},
                           {"key_version", "2"},
                           {"items", "30"},
                           {"subject", "bob"},
                           {"detail", "more"}});
  CHECK(events[1].size() == 4);
  CHECK_FALSE(has_raw_bytes(text_of(file)));
  CHECK(mode_of(file) == 0600);
  CHECK_THROWS_AS(AuditLog(folder.path() / "missing" / "audit.jsonl"), std::invalid_argument);
}

TEST_CASE("a full disk refuses events, spoils no line, and is seen to end") {
  const ScratchFolder folder;
  const fs::path file = folder.path() / "audit.jsonl";
  AuditLog audit(file);
  record(audit, {"First", "ok"});
  std::string refusal;
  std::optional<std::string> idle_problem;
  {
    const FileSizeLimit limit(fs::file_size(file) + 20);
    try {
      record(audit, {"Refused", "ok"});
    } catch (const Refusal& error) {
      refusal = error.reason();
    }
    idle_problem = audit.maintain();
    audit.record_later({"Waiting", "ok"});
    audit.maintain();
  }
  CHECK(refusal == "AUDIT_FAILED");
  CHECK_HAS(idle_problem.value_or(""), "File too large");
  CHECK_FALSE(audit.maintain());
  CHECK_FALSE(audit.maintain());

  std::string story;
  for (const Event& event : events_in(text_of(file)))
    story += event.at("method") + ' ' + event.at("outcome") + ';';
  CHECK(story == "First ok;Waiting ok;AuditLog resumed;");
}

TEST_CASE("a line that a crash cut short does not spoil the next") {
  const ScratchFolder folder;
  const fs::path file = save(folder.path() / "audit.jsonl", "{\"ver");
  AuditLog audit(file);
  record(audit, {"Sign", "ok"});
  REQUIRE(text_of(file).starts_with("{\"ver\n"));
  CHECK(events_in(text_of(file).substr(6)).size() == 1);
}

TEST_CASE("no event is lost to rotation, and those past the bound are counted") {
  const ScratchFolder folder;
  const fs::path file = folder.path() / "audit.jsonl";
  AuditLog audit(file);
  const std::vector<AuditEvent> pair(2, {"Sign", "ok"});
  const auto write = [&] {
    for (int i = 0; i < 250; ++i) audit.record(pair, AuditLog::Durability::written);
  };
  {
    const std::array writers{std::jthread(write), std::jthread(write)};
    fs::rename(file, folder.path() / "old");
    CHECK_FALSE(audit.maintain());
  }
  CHECK(events_in(text_of(folder.path() / "old") + text_of(file)).size() == 1000);

  fs::remove(file);
  for (int i = 0; i < 5000; ++i) audit.record_later({"Sign", "PERMISSION_DENIED"});
  CHECK_FALSE(audit.maintain());
  const auto events = events_in(text_of(file));
  REQUIRE_FALSE(events.empty());
  CHECK(events.back().at("outcome") == "dropped");
  CHECK(events.size() - 1 + std::stoul(events.back().at("items")) == 5000);
}

TEST_CASE("metrics add up by name and labels, and labels stay text") {
  Metrics metrics;
  metrics.counter("calls_total", "Calls.", {{"method", "Sign"}})(2);
  metrics.counter("calls_total", "Calls.", {{"method", "Sign"}})(3);
  metrics.counter("calls_total", "Calls.", {{"method", hostile_text}})(1);
  metrics.histogram("wait_seconds", "Waits.", {1, 2})(1.5);
  double depth = 1;
  metrics.gauge("depth", "Depth.", [&] { return depth; });
  depth = 8;

  const std::string text = metrics.text();
  for (const char* line :
       {"\ncalls_total{method=\"Sign\"} 5\n", R"(calls_total{method="\"\\}??{\"forged\":1}?)",
        "\nwait_seconds_bucket{le=\"1\"} 0\n", "\nwait_seconds_bucket{le=\"2\"} 1\n", "\ndepth 8\n",
        "# TYPE process_cpu_seconds_total counter\n", "\nprocess_start_time_seconds "})
    CHECK_HAS(text, line);
  CHECK(count_of("\nprocess_resident_memory_bytes 0\n", text) == 0);
  CHECK_FALSE(has_raw_bytes(text));
}

TEST_CASE("the endpoint answers its three paths, whatever other clients do") {
  const Metrics metrics;
  std::atomic<bool> ready = false;
  const HttpEndpoint endpoint({"localhost", 0}, metrics, [&] {
    return ready ? std::vector<std::string>{} : std::vector<std::string>{"loading", "a\nb"};
  });
  const std::uint16_t port = endpoint.address().port;
  std::list<Socket> idle;
  for (int i = 0; i < 100; ++i) idle.emplace_back(port);

  const std::string not_ready = http_get(port, "/readyz");
  CHECK(not_ready.starts_with("HTTP/1.1 503"));
  CHECK(not_ready.ends_with("\r\n\r\nloading\na\\u000ab\n"));
  CHECK(http_get(port, "/healthz").starts_with("HTTP/1.1 200"));
  CHECK(idle.front().exchange("").empty());
  ready = true;
  CHECK(http_get(port, "/readyz?verbose").starts_with("HTTP/1.1 200"));
  CHECK_HAS(http_get(port, "/metrics"), "process_cpu_seconds_total");

  CHECK(Socket(port).exchange("HEAD /metrics HTTP/1.0\r\n\r\n").ends_with("\r\n\r\n"));
  CHECK(http_get(port, "/other").starts_with("HTTP/1.1 404"));
  CHECK(Socket(port).exchange("POST /metrics HTTP/1.1\r\n\r\n").starts_with("HTTP/1.1 405"));
  CHECK(Socket(port).exchange("\x16\x03\x01 nonsense\r\n\r\n").starts_with("HTTP/1.1 400"));
  CHECK(count_of("alive", http_get(port, "/healthz?" + std::string(20'000, 'x'))) == 0);
  CHECK_HAS(complaint([&] { const HttpEndpoint second(endpoint.address(), metrics, {}); }),
            "in use");
}

}  // namespace
}  // namespace pairgate::test
