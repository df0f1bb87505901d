// A real server on a clock of the test's, with wallets that keep the same time.
#pragma once

#include <atomic>
#include <fstream>

#include "pairgate/wallet.hpp"
#include "server_process/server_process.hpp"
#include "server_process/test_database.hpp"
#include "support/catch.hpp"
#include "support/thrown.hpp"

namespace pairgate::test {

using namespace std::chrono_literals;
using std::chrono::days;
using std::chrono::sys_seconds;
using enum RedeemOutcome;

template <class Action>
std::string refusal(Action action) {
  return refusal_of<ServiceError>(action);
}

struct Town {
  static constexpr sys_seconds dawn{2'000'000'000s};

  Town() {
    set_time(dawn);
    start();
  }

  void set_time(sys_seconds time) {
    now = time;
    std::ofstream(path("clock.new")) << time.time_since_epoch().count();
    std::filesystem::rename(path("clock.new"), path("clock"));
  }

  void start() {
    server = std::make_unique<ServerProcess>(
        data, records.with({"--insecure", "--clock-file", path("clock")}));
    client = Client({.server = server->address(), .insecure = true});
  }

  // Runs a command of pairgated, and returns what it printed.
  std::string maintain(const std::string& command, const std::string& file) const {
    ChildProcess process({server_program(), "--data", data.path(), command, path(file)});
    const int status = process.wait();
    INFO(process.standard_error());
    REQUIRE(status == 0);
    return process.standard_output();
  }

  std::filesystem::path path(const std::string& name) const { return files.path() / name; }
  sql::Database database() const { return records.open(data.path() / "pairgate.db"); }
  WalletOptions options() const {
    return {.clock = [this] { return now.load(); }};
  }
  Wallet wallet(const std::string& name = "wallet") const { return Wallet(path(name), options()); }

  StoredKey create(const std::string& name, const TokenTerms& terms = {.renew = false},
                   Suite suite = Suite::g1_basic) const {
    return client.create_key(name, KeyPurpose::token, suite, {}, terms);
  }

  std::vector<Token> tokens(const std::string& name, std::size_t count) const {
    Wallet holder = wallet();
    holder.issue(client, name, count);
    return holder.take_many(name, count);
  }

  RedeemOutcome spend(const Token& token) const {
    return client.redeem(token.key_name, token.text(), SpendContext::random()).outcome;
  }

  std::uint64_t charged(const std::string& name) const {
    std::uint64_t total = 0;
    for (const TokenUsage& usage : client.token_usage(name)) total += usage.issued;
    return total;
  }

  std::atomic<sys_seconds> now;
  TestDatabase records;
  ScratchFolder data;
  ScratchFolder files;
  std::unique_ptr<ServerProcess> server;
  Client client{{.server = "127.0.0.1:1", .insecure = true}};  // never used: start() replaces it
};

}  // namespace pairgate::test
