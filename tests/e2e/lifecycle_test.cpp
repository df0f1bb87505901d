#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "raw_client.hpp"
#include "support/catch.hpp"

namespace pairgate::test {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

void check_refused(Words flags, int status, const std::string& cause,
                   const Words& environment = {}) {
  flags.insert(flags.begin(), server_program());
  ChildProcess server(flags, environment);
  CAPTURE(flags);
  REQUIRE_FALSE(server.first_line().has_value());
  CHECK(server.wait() == status);

  const std::string error = server.standard_error();
  CAPTURE(error);
  CHECK(error.find(cause) != std::string::npos);
  CHECK(std::count(error.begin(), error.end(), '\n') == 1);
}

TEST_CASE("--insecure starts on loopback only, and a refusal leaves nothing behind") {
  const ScratchFolder folder;
  const std::string data = folder.path() / "data";
  check_refused({"--data", data, "--listen", "0.0.0.0:0", "--insecure"}, 2, "loopback");
  check_refused({"--data", data, "--listen", "[::]:0", "--insecure"}, 2, "loopback");
  CHECK_FALSE(fs::exists(data));
}

TEST_CASE("a wrong setting is named") {
  const ScratchFolder folder;
  const std::string data = folder.path();
  const auto with = [&](const Words& more) {
    Words flags{"--data", data, "--listen", "127.0.0.1:0", "--insecure"};
    flags.insert(flags.end(), more.begin(), more.end());
    return flags;
  };
  check_refused({"--listen", "127.0.0.1:0", "--insecure"}, 2, "--data");
  check_refused({"--data", data, "--listen", "127.0.0.1", "--insecure"}, 2, "no port");
  for (const char* threads : {"0", "-1", "two", "100000"})
    check_refused(with({"--threads", threads}), 2, "--threads");
  check_refused(with({"--thread"}), 2, "--thread");
  check_refused(with({}), 2, "PAIRGATE_KERNEL", {"PAIRGATE_KERNEL=abacus"});

  const std::string file = folder.path() / "file";
  std::ofstream(file) << "text";
  check_refused({"--data", file, "--listen", "127.0.0.1:0", "--insecure"}, 2, "data folder");
}

TEST_CASE("a port in use is an error") {
  const ServerProcess first;
  const ScratchFolder data;
  check_refused({"--data", data.path(), "--listen", first.address(), "--insecure"}, 1, "in use");
}

TEST_CASE("health is watched until the server stops, and knows only the services that exist") {
  ServerProcess server;
  const RawClient client(server);
  const std::string unknown = string_field(1, "pairgate.v1.Nothing");
  CHECK(client.call("/grpc.health.v1.Health/Check", unknown).status.error_code() ==
        grpc::NOT_FOUND);

  const auto [request, expected] =
      GENERATE_COPY(std::pair(std::string(), "\x08\x01\x08\x02"), std::pair(unknown, "\x08\x03"));
  grpc::ClientContext context;
  const auto watch = client.stream("/grpc.health.v1.Health/Watch", context);
  watch->WriteLast(as_buffer(request), {});
  std::string statuses;
  for (grpc::ByteBuffer response; watch->Read(&response); statuses += as_string(response)) {
    if (statuses.empty()) server.process().send_signal(SIGTERM);
  }
  CHECK(statuses == expected);
  CHECK(server.process().wait() == 0);
}

TEST_CASE("a second server on one data folder is refused") {
  const ScratchFolder data;
  const ServerProcess first(data, {"--insecure"});
  check_refused({"--data", data.path(), "--listen", "127.0.0.1:0", "--insecure"}, 1, data.path());
}

TEST_CASE("the server can leave no core dump") {
  ServerProcess server;
  rlimit limit{1, 1};
  REQUIRE(prlimit(server.process().pid(), RLIMIT_CORE, nullptr, &limit) == 0);
  CHECK(limit.rlim_max == 0);
}

TEST_CASE("a missing data folder is made, for its owner only") {
  const ScratchFolder folder;
  const fs::path data = folder.path() / "new" / "data";
  ChildProcess server({server_program(), "--data", data, "--listen", "localhost:0", "--insecure"});
  CHECK(server.first_line().value_or("").starts_with("listening on localhost:"));
  CHECK(fs::status(data).permissions() == fs::perms::owner_all);
}

TEST_CASE("the server describes itself") {
  const ServerProcess server({"--threads", "3"}, {"PAIRGATE_KERNEL=portable"});
  const ServerInfo info = connect(server).server_info();
  CHECK(info.kernel == "portable");
  CHECK(info.threads == 3);
  REQUIRE(info.suites.size() == all_suites().size());
  CHECK(info.suites[0] == suite_id(Suite::g1_basic));

  ChildProcess version({server_program(), "--version"});
  CHECK(version.wait() == 0);
  CHECK(version.standard_output() == "pairgated " + info.version + '\n');
}

TEST_CASE("a signal stops the server cleanly, and its port is free at once") {
  ServerProcess server;
  const Client client = connect(server);
  CHECK(client.verify(signed_items(Suite::g1_basic, 1)[0]).valid);
  CHECK(server.stop(GENERATE(SIGINT, SIGTERM)) == 0);
  CHECK(server.process().standard_output() == "listening on " + server.address() + '\n');

  const ScratchFolder data;
  ChildProcess next(
      {server_program(), "--data", data.path(), "--listen", server.address(), "--insecure"});
  CHECK(next.first_line() == "listening on " + server.address());
}

TEST_CASE("a server that goes in mid-stream is an error, and never an invalid verdict") {
  const int signal = GENERATE(SIGKILL, SIGTERM);
  const VerifyItem item = signed_items(Suite::g1_basic, 1)[0];
  ServerProcess server({"--threads", "1"});
  std::size_t verdicts = 0;
  std::size_t valid = 0;
  const auto source = [&] { return verdicts < 10'000'000 ? std::optional(item) : std::nullopt; };
  const auto sink = [&](const Verdict& verdict) {
    if (verdicts++ == 0) server.process().send_signal(signal);
    if (verdict.valid) ++valid;
  };
  CHECK_THROWS_AS(connect(server).verify_stream(source, sink), ServiceError);
  CHECK(valid == verdicts);
  CHECK(server.process().wait() == (signal == SIGTERM ? 0 : 128 + SIGKILL));
}

#ifndef PAIRGATE_SANITIZE  // whose own memory is several times the limit
TEST_CASE("an idle server stays under 50 MB") {
  const ServerProcess server({"--threads", "64"});
  CHECK(connect(server).verify(signed_items(Suite::g2_pop, 1)[0]).valid);
  CHECK(server.resident_bytes() < 50'000'000);
}
#endif

}  // namespace
}  // namespace pairgate::test
