#include "settings.hpp"

#include "service_support/support.hpp"
#include "support/catch.hpp"
#include "wire/profile.hpp"

namespace pairgate::test {
namespace {

using server::Invocation;
using Words = std::vector<std::string>;
using Case = std::pair<std::string, std::string>;

Invocation parse(const Words& words) {
  std::vector<const char*> argv{"pairgated"};
  for (const std::string& word : words) argv.push_back(word.c_str());
  const auto invocation = server::parse_invocation(static_cast<int>(argv.size()), argv.data());
  if (!invocation) throw std::logic_error("it printed the help");
  return *invocation;
}

std::string refusal(const Words& words) {
  CHECK_THROWS_AS(parse(words), std::invalid_argument);
  const std::string message = complaint([&] { parse(words); });
  CHECK(count_of("hunter2", message) == 0);
  CHECK(count_of("\n", message) == 0);
  CHECK_FALSE(has_raw_bytes(message));
  return message;
}

TEST_CASE("the file holds every setting, and flags beat it") {
  const ScratchFolder folder;
  const fs::path& here = folder.path();
  const fs::path file = save(here / "pairgated.toml",
                             "\xEF\xBB\xBFversion = 1\r\n"
                             R"(data = "data"
listen = "[::]:1"
threads = 3
insecure = false
database = "sqlite:a"
wrapping.passphrase_file = "/run/passphrase"
[tls]
certificate = "chain"
private_key = "key"
ca = "ca"
client_ca = "callers"
names = []
[limits]
caller_rate = 4_000_000_000
quick_queue_mib = 5
bulk_queue_mib = 65536
stream_queue_mib = 7
drain_seconds = 0
[metrics]
listen = "localhost:2"
[log]
level = "warning"
format = "text"
[audit]
file = "audit")");
  const server::Settings read = parse({"--config", file}).settings;
  CHECK(read.data == here / "data");
  CHECK(read.listen.text() == "[::]:1");
  CHECK(read.threads == 3);
  CHECK(read.database == "sqlite:a");
  CHECK(read.wrapping.passphrase_file == "/run/passphrase");
  CHECK(std::vector{read.tls.certificate, read.tls.private_key, read.tls.ca, read.tls.client_ca} ==
        std::vector{here / "chain", here / "key", here / "ca", here / "callers"});
  CHECK(read.limits.caller_rate == 4'000'000'000);
  CHECK(read.limits.quick_queue_bytes == 5 << 20);
  CHECK(read.limits.bulk_queue_bytes == std::size_t{64} << 30);
  CHECK(read.limits.stream_queue_bytes == 7 << 20);
  CHECK(read.limits.drain.count() == 0);
  CHECK(read.metrics_listen.value_or(wire::Address{}).port == 2);
  CHECK(read.log_level == telemetry::Level::warning);
  CHECK(read.log_format == telemetry::LogFormat::text);
  CHECK(read.audit_file == here / "audit");

  const server::Settings given =
      parse({"--data", "d", "--listen", "localhost:3", "--threads", "4", "--insecure", "--database",
             "b", "--wrapping-key-file", "k", "--metrics-listen", "localhost:5", "--config", file})
          .settings;
  CHECK(given.data == "d");
  CHECK(given.listen.port == 3);
  CHECK(given.threads == 4);
  CHECK(given.insecure);
  CHECK(given.database == "b");
  CHECK(given.wrapping.key_file == "k");
  CHECK(given.wrapping.passphrase_file.empty());
  CHECK(given.metrics_listen.value_or(wire::Address{}).port == 5);
}

TEST_CASE("a mistake in the file is named, with its line") {
  const ScratchFolder folder;
  std::string deep_name = "a";
  for (int i = 0; i < 100'000; ++i) deep_name += ".a";
  for (const auto& [content, cause] : std::vector<Case>{
           {"\nthraeds = 2", R"(line 2: unknown setting "thraeds"; did you mean "threads"?)"},
           {"[limits]\nthreads = 2", R"("limits.threads"; did you mean "threads"?)"},
           {"caller-rate = 2", R"(did you mean "limits.caller_rate"?)"},
           {"[metric]\nlisten = 'a:1'", R"(did you mean "metrics.listen"?)"},
           {"metrics_listen = 'a:1'", R"(did you mean "metrics.listen"?)"},
           {"[tls]\ncert = 'a'", R"(did you mean "tls.certificate"?)"},
           {"[zebra]", R"(line 1: unknown setting "zebra")"},
           {R"("a\u001b\n" = 1)", R"(unknown setting "a??")"},
           {"'log.level' = 'info'", "leave out the quotes"},
           {"log = 'debug'", R"("log" is a section)"},
           {"threads = '2'", "from 1 to 1024, without quotes"},
           {"threads = 2.0", "a whole number"},
           {"limits.bulk_queue_mib = 0", "from 1 to 65536"},
           {"insecure = 'yes'", "true or false"},
           {"data = ''", "is empty"},
           {"log.level = 'loud'", R"(one of "debug", "info", "warning", "error")"},
           {"listen = 'a'", "no port"},
           {"tls.names = 'a'", "a list of text"},
           {"tls.names = ['a,DNS:b']", "neither a DNS name nor"},
           {"tls.names = ['10.0.0.256']", "neither a DNS name nor"},
           {"tls.certificate = 'a'", R"(needs "tls.private_key")"},
           {"tls.ca = 'a'", "tls.client_ca"},
           {"insecure = true\ntls.client_ca = 'a'", "turns TLS off"},
           {"insecure = true\nlisten = '0.0.0.0:1'\ndata = 'a'", "loopback"},
           {"[wrapping]\nkey_file = 'a'\npassphrase_file = 'b'", "both set"},
           {"version = 2\nnovelty = 1", "newer release"},
           {"data = 'a'\ndata = 'b'", "line 2: this is set twice"},
           {"\n\ndatabase = postgres://u:hunter2@db", "line 3: this is not valid TOML"},
           {"database = ['postgres://u:hunter2@db']", "must be text"},
           {"data = 'caf\xe9'", "not UTF-8"},
           {std::string("\xFF\xFE#\0", 4), "UTF-16"},
           {deep_name + " = 1", "limit of 16 levels"},
           {std::string(2 << 20, '#'), "longer than the limit"}}) {
    const std::string message = refusal({"--config", save(folder.path() / "a.toml", content)});
    CHECK_HAS(message, cause);
  }
}

TEST_CASE("commands take options before and after them, and need no address") {
  using Command = Invocation::Command;
  const Invocation backup = parse({"backup", "b", "--data", "d"});
  CHECK(backup.command == Command::backup);
  CHECK(backup.backup_file == "b");
  CHECK(backup.settings.audit_file == "d/audit.jsonl");

  const Invocation restore =
      parse({"--data", "backup", "restore", "--from-key-file", "k", "b", "--passphrase-file", "p"});
  CHECK(restore.command == Command::restore);
  CHECK(restore.backup_file == "b");
  CHECK(restore.other_wrapping.key_file == "k");
  CHECK(restore.settings.wrapping.passphrase_file == "p");

  const Invocation rewrap = parse({"rewrap", "--data=d", "--new-passphrase-file", "p"});
  CHECK(rewrap.command == Command::rewrap);
  CHECK(rewrap.other_wrapping.passphrase_file == "p");
  CHECK(parse({"--data", "d", "reset-admin"}).command == Command::reset_admin);
  CHECK(parse({"--data", "d", "--listen", "0.0.0.0:1"}).command == Command::serve);
}

TEST_CASE("a wrong command line is named, and a database's URL is never repeated") {
  const std::string url = "postgres://u:hunter2@db";
  CHECK_HAS(refusal({"--data", "d"}), "--listen is required");
  CHECK_HAS(refusal({"reset-admin"}), "--data is required");
  CHECK_HAS(refusal({"--data", "d", "backup"}), "FILE is required");
  CHECK_HAS(refusal({"--data", "d", "backup", "a", "b"}), "\"b\" was not expected");
  CHECK_HAS(refusal({"--data", "d", "backup", "a", "reset-admin"}),
            "\"reset-admin\" was not expected");
  CHECK_HAS(refusal({"--data", "d", "rewrap"}), "needs --new-key-file");
  CHECK_HAS(refusal({"rewrap", "--new-key-file", "a", "--new-passphrase-file", "b"}), "excludes");
  CHECK_HAS(refusal({"--data", "d", "bakup", "b"}), "did you mean \"backup\"?");
  CHECK_HAS(refusal({"--wrapping-key-file", ""}), "--wrapping-key-file: it is empty");
  CHECK_HAS(refusal({"--databse", url}), "did you mean \"--database\"?");
  CHECK_HAS(refusal({"--databse=" + url}), "did you mean \"--database\"?");
  CHECK_HAS(refusal({url}), "was not expected");
  CHECK_HAS(refusal({"--database", url, "--database", url}), "--database");
  CHECK_HAS(refusal({"--threads", "--database=" + url}), "--threads");
  CHECK_HAS(refusal({"--data", "d", "--listen", "--database=" + url}), "--listen");
  CHECK_HAS(refusal({"--passphrase", "hunter2"}), "did you mean \"--passphrase-file\"?");
  CHECK_HAS(refusal({"--config", "/nonexistent/a.toml"}), "No such file");
}

TEST_CASE("a profile is read as it was written, and only its owner can") {
  const ScratchFolder folder;
  const fs::path file = folder.path() / "profile.toml";
  wire::Profile written;
  written.server = "[::1]:1";
  written.server_name = "keys.example";
  written.ca = "\n\"\"\"'''\\\r\n\t\x7f zoë\"";
  written.certificate = "line\nline\n";
  written.private_key = "key\n";
  written.api_key = "a\"b\\c";
  wire::write_profile(file, written);
  const auto fields = [](const wire::Profile& p) {
    return Words{p.server, p.server_name, p.ca, p.certificate, p.private_key, p.api_key};
  };
  CHECK(fields(wire::read_profile(file)) == fields(written));
  CHECK_HAS(text_of(file), "\nversion = 1\n");
  CHECK(mode_of(file) == 0600);
}

TEST_CASE("a profile may name files beside it, and its errors quote no secret") {
  const ScratchFolder folder;
  const auto read = [&](const std::string& text) {
    return wire::read_profile(save(folder.path() / "p.toml", text));
  };
  save(folder.path() / "key", "\xEF\xBB\xBFsecret \r\n");
  save(folder.path() / "pem", "text\n");
  save(folder.path() / "empty", "\n");
  const wire::Profile profile =
      read("api_key_file='key'\nca_file='pem'\ncertificate_file='pem'\nprivate_key_file='pem'");
  CHECK(profile.api_key == "secret");
  CHECK(profile.ca + profile.certificate + profile.private_key == "text\ntext\ntext\n");

  for (const Case& wrong :
       std::vector<Case>{{"apikey = 'hunter2'", "did you mean \"api_key\"?"},
                         {"\napi_key = hunter2", "p.toml\", line 2"},
                         {"api_key = 'hunter2'\napi_key_file = 'key'", "both set"},
                         {"api_key_file = 'hunter2'", "does not exist"},
                         {"private_key_file = '''-\nhunter2'''", "on one line"},
                         {"api_key_file = 'empty'", "is empty"},
                         {"ca_file = 'missing'", "missing\": No such file"},
                         {"server = 'https://a:1'", "scheme"},
                         {"version = 2", "newer release"}}) {
    const std::string message = complaint([&] { read(wrong.first); });
    CHECK_HAS(message, wrong.second);
    CHECK(count_of("hunter2", message) == 0);
  }
}

}  // namespace
}  // namespace pairgate::test
