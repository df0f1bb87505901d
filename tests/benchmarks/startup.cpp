#include "startup.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <ctime>
#include <fstream>
#include <future>

#include "keys/stored_key.hpp"
#include "pairgate/client.hpp"
#include "server_process/server_process.hpp"
#include "spent_tokens.hpp"
#include "store/store.hpp"
#include "workload.hpp"

namespace pairgate::bench {
namespace {

constexpr int starts = 5;
constexpr double target_seconds = 5;
constexpr const char* wrapping_key =
    "1111111111111111111111111111111111111111111111111111111111111111";

std::string name_of(std::size_t index) { return "validators/" + std::to_string(index); }

// In one transaction: a synced write for each key would take far longer than the benchmark.
void fill(const std::filesystem::path& data, std::size_t count) {
  const auto sealer = std::make_shared<const keys::Sealer>(
      keys::WrappingKey::from_hex(wrapping_key, "the benchmark"));
  keys::Contents contents{sealer->seal(), std::vector<keys::KeyRecord>(count)};
  const auto make = [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      keys::StoredKey key(keys::KeySpec{name_of(i), KeyPurpose::sign, Suite::g2_pop}, sealer);
      key.add_version(keys::KeyPair::generate(Suite::g2_pop), name_of(i), std::time(nullptr));
      contents.keys[i] = key.record();
    }
  };
  auto first_half = std::async(std::launch::async, make, 0, count / 2);
  make(count / 2, count);
  first_half.get();
  store::open_store("", data)->replace_keys(contents);
}

struct Waits {
  double verification = 0;
  double redemption = 0;
};

double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

Waits time_a_start(const test::ScratchFolder& data, const std::string& spent_token) {
  const VerifyItem item = fresh_signatures(new_keys(Suite::g1_basic, 1), 1).items.front();
  const auto start = std::chrono::steady_clock::now();
  test::ServerProcess server(data, {"--insecure"});
  const Client client(
      {.server = server.address(), .insecure = true, .request_timeout = std::chrono::minutes(30)});
  if (!client.verify(item).valid) throw std::runtime_error("a good signature was refused");
  Waits waits{seconds_since(start)};
  if (client.redeem("bls", spent_token, SpendContext::random()).outcome !=
      RedeemOutcome::already_spent)
    throw std::runtime_error("a spent token was not found");
  waits.redemption = seconds_since(start);
  if (!client.server_info().problems.empty()) throw std::runtime_error("the server is not ready");
  server.stop();
  return waits;
}

void print_waits(const char* when, const Waits& waits) {
  std::printf("%-44s verifies after %.2f s (under %.0f s: %s), redeems after %.1f s\n", when,
              waits.verification, target_seconds,
              waits.verification < target_seconds ? "met" : "MISSED", waits.redemption);
  std::fflush(stdout);
}

}  // namespace

void run_startup_with_spent(std::size_t millions) {
  const std::filesystem::path sample = PAIRGATE_FIRST_SAMPLE;
  const test::ScratchFolder data;
  std::filesystem::copy(sample / "keys", data.path());
  std::filesystem::permissions(data.path() / "wrapping.key", std::filesystem::perms::owner_read);
  {
    sql::Database database = sql::open_sqlite(data.path() / "pairgate.db");
    add_spent_tokens(database, static_cast<std::int64_t>(millions) * million);
  }
  std::string spent_token;
  std::ifstream(sample / "bls-spent.token") >> spent_token;

  std::printf("\nWith %zu million spent, from the start:\n", millions);
  print_waits("the first after an upgrade", time_a_start(data, spent_token));
  Waits worst;
  for (int i = 0; i < starts; ++i) {
    const Waits waits = time_a_start(data, spent_token);
    worst = {std::max(worst.verification, waits.verification),
             std::max(worst.redemption, waits.redemption)};
  }
  print_waits("the slowest of the later ones", worst);
}

void run_startup(std::size_t key_count) {
  const test::ScratchFolder data;
  fill(data.path(), key_count);

  std::vector<double> seconds;
  std::size_t bytes = 0;
  for (int i = 0; i < starts; ++i) {
    const auto start = std::chrono::steady_clock::now();
    test::ServerProcess server(data, {}, {std::string("PAIRGATE_WRAPPING_KEY=") + wrapping_key});
    const Client client({.profile = data.path() / "admin.toml"});
    client.sign(name_of(key_count - 1), {});
    if (!client.server_info().problems.empty()) throw std::runtime_error("the server is not ready");
    seconds.push_back(seconds_since(start));
    bytes = server.resident_bytes();
    if (i == 0 && client.list_keys().size() != key_count)
      throw std::runtime_error("the server does not list every key");
    server.stop();
  }
  std::sort(seconds.begin(), seconds.end());
  std::printf(
      "\nWith %zu keys, from the start to a first signature: %.2f s, and at most %.2f s in %d "
      "starts; under %.0f s: %s\nResident memory then: %.0f MB\n",
      key_count, seconds[starts / 2], seconds.back(), starts, target_seconds,
      seconds.back() < target_seconds ? "met" : "MISSED", static_cast<double>(bytes) / 1e6);
}

}  // namespace pairgate::bench
