// Keys in the real pairgated, through crashes, full disks and its maintenance commands.
#include <sys/resource.h>

#include <future>
#include <map>
#include <memory>
#include <thread>

#include "base/files.hpp"
#include "folder.hpp"
#include "pairgate/client.hpp"
#include "server_process/server_process.hpp"
#include "support/catch.hpp"
#include "support/eventually.hpp"
#include "support/hex.hpp"
#include "support/seeded.hpp"

namespace pairgate::test {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

struct Deployment {
  void start(const Words& flags = {}, const Words& environment = {}) {
    server.reset();
    server = std::make_unique<ServerProcess>(data, flags, environment);
    client = std::make_unique<Client>(
        ClientOptions{.profile = data.path() / "admin.toml", .retry_timeout = {}});
  }

  // Returns the exit status, and keeps what it said.
  int run(Words words, const Words& environment = {}) {
    words.insert(words.begin(), {server_program(), "--data", data.path()});
    ChildProcess command(words, environment);
    const int status = command.wait();
    said = command.standard_output() + command.standard_error();
    return status;
  }

  void create(const std::string& name) {
    acknowledged[{name, 1}] = client->create_key(name, KeyPurpose::sign).versions.at(0).public_key;
  }

  void rotate(const std::string& name) {
    const auto [key, version] = client->rotate_key(name);
    acknowledged[{name, version}] = key.versions.at(version - 1).public_key;
  }

  // Until the server fails a call.
  ServiceError change_keys(const std::string& prefix) {
    try {
      for (int i = 0; i < 10'000; ++i) {
        create(prefix + std::to_string(i));
        rotate(prefix + std::to_string(i / 2));
      }
    } catch (const ServiceError& error) {
      return error;
    }
    throw std::logic_error("no call failed");
  }

  // Each must still sign under the public key that its caller was given.
  void check_acknowledged() const {
    const Bytes message{1};
    std::vector<VerifyItem> items;
    for (const auto& [id, public_key] : acknowledged) {
      const Signed made = client->sign(id.first, message, id.second);
      items.push_back({"g1-basic", public_key, message, made.signature});
    }
    REQUIRE_FALSE(items.empty());
    for (const Verdict& verdict : bls::Verifier().verify_batch(items)) CHECK(verdict.valid);
  }

  // To the server, a file that cannot grow is a full disk, and this needs no privilege.
  void limit_files(rlim_t bytes) const {
    const rlimit limit{bytes, RLIM_INFINITY};
    REQUIRE(prlimit(server->process().pid(), RLIMIT_FSIZE, &limit, nullptr) == 0);
  }

  std::string problems() const {
    std::string all;
    for (const std::string& problem : client->server_info().problems) all += problem + '\n';
    return all;
  }

  bool logs(const std::string& part) const {
    return eventually([&] { return contains(server->process().standard_error(), part); });
  }

  ScratchFolder data;
  ScratchFolder elsewhere;
  fs::path database = data.path() / "pairgate.db";
  std::unique_ptr<ServerProcess> server;
  std::unique_ptr<Client> client;
  std::map<std::pair<std::string, std::uint32_t>, Bytes> acknowledged;
  std::string said;
};

TEST_CASE_METHOD(Deployment, "kill -9 at random moments loses no acknowledged key or version") {
  Seeded random;
  for (int round = 0; round < 25; ++round) {
    start();
    REQUIRE(problems().empty());
    const std::string prefix = std::to_string(round) + '/';
    create(prefix);
    auto writer = std::async(std::launch::async, [&] { return change_keys(prefix); });
    std::this_thread::sleep_for(std::chrono::microseconds(random.below(60'000)));
    server->stop(SIGKILL);
    CHECK(writer.get().code() == ServiceError::Code::unavailable);
  }
  start();
  CHECK(problems().empty());
  check_acknowledged();
}

TEST_CASE_METHOD(Deployment, "a full disk is named, loses nothing, and is recovered from") {
  start();
  limit_files(400'000);
  const ServiceError error = change_keys("k");
  CHECK(error.reason() == "STORAGE_FULL");
  CHECK(contains(error.what(), "the server's disk is full"));
  CHECK(eventually([&] { return contains(problems(), "the database cannot be written"); }));
  check_acknowledged();

  if (GENERATE(true, false)) {
    limit_files(RLIM_INFINITY);
  } else {
    start();
  }
  CHECK(eventually([&] { return problems().empty(); }));
  create("afterwards");
  check_acknowledged();
}

TEST_CASE_METHOD(Deployment, "with no room for the audit log, keys verify and do nothing else") {
  start();
  create("k");
  const VerifyItem item{
      .message = Bytes(), .signature = client->sign("k", {}).signature, .key_name = "k"};
  limit_files(fs::file_size(data.path() / "audit.jsonl"));
  CHECK(refusal_of<ServiceError>([&] { client->sign("k", {}); }) == "AUDIT_FAILED");
  CHECK(refusal_of<ServiceError>([&] { rotate("k"); }) == "AUDIT_FAILED");
  CHECK(client->verify(item).valid);
  limit_files(RLIM_INFINITY);
  CHECK(client->sign("k", {}).key_version == 1);
}

TEST_CASE_METHOD(Deployment, "a corrupt key is named, is never a verdict, and spares the others") {
  start();
  create("sound");
  client->create_key("spoiled", KeyPurpose::sign);
  const VerifyItem item{.message = Bytes(),
                        .signature = client->sign("spoiled", {}).signature,
                        .key_name = "spoiled"};
  server->stop();
  sql::open_sqlite(database).execute("UPDATE secrets SET sealed = zeroblob(60) WHERE id = 3");

  start();
  CHECK(problems() == "corrupt key versions: 1\n");
  CHECK(logs(R"("key":"spoiled","version":1)"));
  CHECK(refusal_of<ServiceError>([&] { client->sign("spoiled", {}); }) == "KEY_CORRUPT");
  CHECK(refusal_of<ServiceError>([&] { client->verify(item); }) == "KEY_CORRUPT");
  check_acknowledged();
  CHECK(refusal_of<ServiceError>([&] {
          client->import_key("spoiled", bls::SecretKey::generate(Suite::g1_basic));
        }) == "KEY_CORRUPT");
  client->destroy_key("spoiled", 1);
  CHECK(eventually([&] { return problems().empty(); }));
}

TEST_CASE_METHOD(Deployment, "a corrupt version is no verdict, however many others there are") {
  start();
  create("k");
  for (int i = 0; i < 17; ++i) rotate("k");
  const VerifyItem item{
      .message = Bytes(), .signature = client->sign("k", {}).signature, .key_name = "k"};
  server->stop();
  sql::open_sqlite(database).execute("UPDATE secrets SET sealed = x'' WHERE version = 18");
  start();
  CHECK(refusal_of<ServiceError>([&] { client->verify(item); }) == "KEY_CORRUPT");
}

TEST_CASE_METHOD(Deployment, "a lost database stops the start, and is whole when it is put back") {
  const fs::path aside = data.path() / "aside";
  start();
  create("k");
  server->stop(GENERATE(SIGTERM, SIGKILL));
  fs::rename(database, aside);
  if (GENERATE(true, false)) std::ofstream(database).close();
  CHECK(run({"--listen", "127.0.0.1:0"}) == 2);
  CHECK(contains(said, "missing or empty"));
  if (fs::exists(database.string() + "-wal")) {
    fs::remove(data.path() / "has-database");
    CHECK(run({"--listen", "127.0.0.1:0"}) == 2);
  }
  fs::rename(aside, database);
  start();
  check_acknowledged();
}

TEST_CASE_METHOD(Deployment, "a newer release's folder is refused untouched") {
  start();
  server->stop();
  sql::open_sqlite(database).execute("PRAGMA user_version = 1000");
  const std::string before = all_bytes(data.path());
  for (const Words& words : {Words{"--listen", "127.0.0.1:0"}, Words{"reset-admin"},
                             Words{"rewrap", "--new-key-file", data.path() / "new.key"}}) {
    CHECK(run(words) == 2);
    CHECK(contains(said, "from a newer release"));
    CHECK((all_bytes(data.path()) == before));
  }
}

TEST_CASE_METHOD(Deployment, "a running server is backed up, and takes up a restore") {
  const fs::path backup = elsewhere.path() / "backup.db";
  start();
  create("kept");
  REQUIRE(run({"backup", backup}) == 0);
  CHECK(contains(said, "1 key and 1 caller"));
  CHECK(run({"backup", backup}) == 2);

  const auto is_in = [&](KeyState state) {
    return eventually([&] { return client->get_key("kept").versions[0].state == state; });
  };
  sql::open_sqlite(database).execute("UPDATE secrets SET sealed = x'' WHERE name = 'kept'");
  REQUIRE(is_in(KeyState::corrupt));
  REQUIRE(run({"restore", backup}) == 0);
  CHECK(contains(said, "mended 1 key version"));
  CHECK(is_in(KeyState::enabled));
  CHECK_THROWS_WITH(client->rotate_key("kept"), Catch::Contains("token resume"));
  CHECK(client->resume_redemption("*") == 0);
  rotate("kept");
  check_acknowledged();
}

TEST_CASE_METHOD(Deployment, "the wrapping key moves between a file, a variable and a passphrase") {
  const fs::path backup = elsewhere.path() / "backup.db";
  const fs::path key_file = elsewhere.path() / "new.key";
  const fs::path phrase_file = elsewhere.path() / "phrase";
  const fs::path first_key = elsewhere.path() / "first.key";
  write_private(phrase_file, "correct horse\r\n", Existing::refuse);
  keys::WrappingKey::random("the test").save(first_key);
  const Words by_file{"--wrapping-key-file", first_key};
  start(by_file);
  CHECK(logs("Keep a copy of the wrapping key"));
  create("k");
  REQUIRE(run({"backup", backup}) == 0);
  CHECK(run({"rewrap", "--new-key-file", key_file}) != 0);
  CHECK(contains(said, "stop it first"));

  server->stop();
  REQUIRE(run({"rewrap", "--new-key-file", key_file, by_file[0], by_file[1]}) == 0);
  CHECK(run({"--listen", "127.0.0.1:0", by_file[0], by_file[1]}) == 2);
  CHECK(contains(said, "does not open the keys"));
  const Words by_variable{"PAIRGATE_WRAPPING_KEY=" + read_file(key_file)};
  start({}, by_variable);
  check_acknowledged();

  server->stop();
  REQUIRE(run({"rewrap", "--new-passphrase-file", phrase_file}, by_variable) == 0);
  CHECK(run({"restore", backup, "--passphrase-file", phrase_file}) == 2);
  REQUIRE(run({"restore", backup, "--passphrase-file", phrase_file, "--from-key-file",
               first_key}) == 0);
  start({}, {"PAIRGATE_PASSPHRASE=correct horse"});
  check_acknowledged();
}

TEST_CASE_METHOD(Deployment, "a secret is in no file and no log") {
  const fs::path settings = elsewhere.path() / "settings.toml";
  std::ofstream(settings) << "log.level = 'debug'\n";
  start({"--config", settings});
  const auto secret = bls::SecretKey::generate(Suite::g2_pop);
  client->import_key("k", secret);
  CHECK_THROWS(client->import_key("other", secret, KeyPurpose::token));
  client->sign("k", {});
  server->stop(GENERATE(SIGTERM, SIGKILL));

  const std::string everything = all_bytes(data.path()) + server->process().standard_error();
  const Bytes& public_key = secret.public_key();
  const ByteView bytes = secret.bytes();
  CHECK(contains(everything, std::string(public_key.begin(), public_key.end())));
  for (const std::string& form : {std::string(bytes.begin(), bytes.end()),
                                  std::string(bytes.rbegin(), bytes.rend()), to_hex(bytes)})
    CHECK_FALSE(contains(everything, form));
}

}  // namespace
}  // namespace pairgate::test
