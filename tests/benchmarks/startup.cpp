#include "startup.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <ctime>
#include <future>

#include "keys/stored_key.hpp"
#include "pairgate/client.hpp"
#include "server_process/server_process.hpp"
#include "store/store.hpp"

namespace pairgate::bench {
namespace {

constexpr int starts = 5;
constexpr double target_seconds = 5;

std::string name_of(std::size_t index) { return "validators/" + std::to_string(index); }

// In one transaction: a synced write for each key would take far longer than the benchmark.
void fill(const std::filesystem::path& data, std::size_t count) {
  const auto sealer = std::make_shared<const keys::Sealer>(
      keys::find_wrapping_key({}, {}, data, /*may_create=*/true));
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

}  // namespace

void run_startup(std::size_t key_count) {
  const test::ScratchFolder data;
  fill(data.path(), key_count);

  std::vector<double> seconds;
  std::size_t bytes = 0;
  for (int i = 0; i < starts; ++i) {
    const auto start = std::chrono::steady_clock::now();
    test::ServerProcess server(data, {});
    const Client client({.profile = data.path() / "admin.toml"});
    client.sign(name_of(key_count - 1), {});
    if (!client.server_info().problems.empty()) throw std::runtime_error("the server is not ready");
    seconds.push_back(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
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
