// The real pairgated, as its operator sees it.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <thread>

#include "base/lock.hpp"
#include "pairgate/admin.hpp"
#include "server_process/server_process.hpp"
#include "service_support/support.hpp"
#include "support/catch.hpp"
#include "wire/address.hpp"
#include "wire/profile.hpp"

namespace pairgate::test {
namespace {

using Words = std::vector<std::string>;

struct Operator {
  Words config(const std::string& text) const {
    return {"--config", save(own.path() / "pairgated.toml", text)};
  }
  Client admin() const { return Client({.profile = profile}); }

  ScratchFolder data;
  ScratchFolder own;
  fs::path profile = data.path() / "admin.toml";
};

// On a new connection. Empty if that fails.
std::string caller_of(const ClientOptions& options) {
  try {
    return Client(options).server_info().caller;
  } catch (const ServiceError&) {
    return "";
  }
}

bool logs(ServerProcess& server, const std::string& part) {
  return eventually([&] { return count_of(part, server.process().standard_error()) > 0; });
}

std::uint16_t metrics_port(ServerProcess& server) {
  REQUIRE(logs(server, R"("message":"metrics")"));
  const std::string text = server.process().standard_error();
  for (const Event& event : events_in(text.substr(0, text.rfind('\n') + 1)))
    if (event.at("message") == "metrics") return wire::parse_address(event.at("address")).port;
  return 0;
}

TEST_CASE_METHOD(Operator, "a lock on the data folder stalls nothing, and the lock file stays") {
  fs::create_symlink(own.path() / "lock", data.path() / "lock");
  const FileLock held = FileLock::wait_for_folder(data.path());
  ServerProcess server(data, {});
  CHECK(admin().server_info().problems.empty());
  CHECK_FALSE(FileLock::try_file(own.path() / "lock"));
  CHECK(server.stop() == 0);
  CHECK(fs::is_regular_file(data.path() / "lock"));
}

TEST_CASE_METHOD(Operator, "the first start needs no set-up, and its profile outlasts a restart") {
  ServerProcess first(data, {});
  CHECK(admin().server_info().caller == "admin");
  CHECK(mode_of(data.path() / "tls") == 0700);
  for (const auto& entry : fs::recursive_directory_iterator(data.path())) {
    INFO(entry.path());
    CHECK((mode_of(entry) & 077) == 0);
  }
  const fs::path copy = save(own.path() / "copy.toml", text_of(profile));
  CHECK(first.stop() == 0);

  const ServerProcess second(data, {});
  CHECK(admin().address() == second.address());
  CHECK(caller_of({.server = second.address(), .profile = copy}) == "admin");
}

TEST_CASE_METHOD(Operator, "a kill during the first start locks nobody out") {
  const std::string sign = GENERATE("tls", "tls/ca-key.pem", "tls/server.pem", "admin.toml");
  {
    const ChildProcess doomed({server_program(), "--data", data.path(), "--listen", "127.0.0.1:0"});
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
    while (!fs::exists(data.path() / sign) && std::chrono::steady_clock::now() < deadline)
      std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
  REQUIRE(fs::exists(data.path() / sign));
  const ServerProcess server(data, {});
  CHECK(admin().server_info().caller == "admin");
}

TEST_CASE_METHOD(Operator,
                 "an operator's certificate is replaced with no restart, unless it is broken") {
  const OwnCa ca;
  const tls::Settings files = ca.issue(own.path(), {"old.example"});
  ServerProcess server(
      data, config("[tls]\ncertificate='chain.pem'\nprivate_key='key.pem'\nca='ca.pem'"));
  const Client connected = admin();
  CHECK(connected.server_info().caller == "admin");

  save(files.certificate, "half a file");
  CHECK(logs(server, "holds no PEM certificate"));
  CHECK(caller_of({.profile = profile}) == "admin");

  ca.issue(own.path(), {"new.example"});
  CHECK(eventually(
      [&] { return caller_of({.profile = profile, .server_name = "new.example"}) == "admin"; }));
  CHECK(caller_of({.profile = profile, .server_name = "old.example"}).empty());
  CHECK(connected.server_info().caller == "admin");
}

TEST_CASE_METHOD(Operator, "reset-admin works beside a live server, and revokes the old profile") {
  const ServerProcess server(data, {});
  const fs::path old = own.path() / "old.toml";
  wire::write_profile(old, wire::read_profile(profile));
  fs::remove(profile);
  ChildProcess reset({server_program(), "reset-admin", "--data", data.path()});
  REQUIRE(reset.wait() == 0);
  // At once, before the server's next look at the database.
  CHECK_THROWS_AS(Admin({.profile = old}).issue_credential("admin", CredentialKind::api_key),
                  ServiceError);
  CHECK(eventually([&] { return caller_of({.profile = profile}) == "admin"; }));
  CHECK(caller_of({.profile = old}).empty());
}

TEST_CASE_METHOD(Operator, "a wrong settings file stops the start, and leaves nothing behind") {
  ChildProcess server({server_program(), "--config", config("data='new'\nlistn='127.0.0.1:0'")[1]});
  CHECK(server.wait() == 2);
  CHECK_HAS(server.standard_error(), R"(line 2: unknown setting "listn"; did you mean "listen"?)");
  CHECK_FALSE(fs::exists(own.path() / "new"));
}

TEST_CASE_METHOD(Operator,
                 "use shows in the metrics and the audit log, where hostile text stays text") {
  ServerProcess server(data, config("metrics.listen='127.0.0.1:0'\nlog.level='debug'"));
  const std::uint16_t port = metrics_port(server);
  CHECK(http_get(port, "/healthz").starts_with("HTTP/1.1 200"));
  CHECK(http_get(port, "/readyz").starts_with("HTTP/1.1 200"));

  const Client client = admin();
  const std::string name = hostile_text.substr(0, hostile_text.find('\0'));
  client.create_key("tolls", KeyPurpose::sign);
  client.sign("tolls", Bytes{1});
  CHECK_THROWS(client.create_key(name, KeyPurpose::sign));
  CHECK_THROWS(client.sign(name, Bytes{1}));
  Socket(wire::parse_address(server.address()).port).exchange(hostile_text);
  CHECK(logs(server, R"("message":"a TLS handshake failed")"));

  std::string metrics = http_get(port, "/metrics");
  metrics.erase(0, metrics.find("\r\n\r\n") + 4);
  CHECK_HAS(metrics, "method=\"Sign\"");
  CHECK(count_of("forged", metrics) == 0);
  CHECK(server.stop() == 0);

  const std::string audit = text_of(data.path() / "audit.jsonl");
  CHECK_HAS(audit, R"("method":"Sign","outcome":"ok","caller":"admin")");
  for (const std::string& lines : {audit, server.process().standard_error()}) {
    CHECK_FALSE(has_raw_bytes(lines));
    for (const Event& event : events_in(lines)) CHECK(event.contains("time"));
  }
}

TEST_CASE_METHOD(Operator, "a stalled or closed standard error stops neither calls nor the exit") {
  const fs::path pipe = own.path() / "pipe";
  REQUIRE(mkfifo(pipe.c_str(), 0600) == 0);
  const int held = open(pipe.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC);
  REQUIRE(held >= 0);
  while (write(held, "full", 4) > 0) continue;

  const std::string script = GENERATE(R"(exec "$@" 2>"$0")", R"(exec "$@" <&- 2>&-)");
  ChildProcess server({"/bin/sh", "-c", script, pipe, server_program(), "--data", data.path(),
                       "--listen", "127.0.0.1:0"});
  REQUIRE(server.first_line());
  CHECK(admin().create_key("tolls", KeyPurpose::sign).name == "tolls");
  server.send_signal(SIGTERM);
  CHECK(server.wait() == 0);
  close(held);
  for (const auto& entry : fs::directory_iterator(data.path()))
    CHECK(count_of("\"level\"", entry.is_regular_file() ? text_of(entry) : "") == 0);
}

}  // namespace
}  // namespace pairgate::test
