#include "daemon/daemon.hpp"

#include "pairgate/v1/signing.pb.h"
#include "pairgate/v1/verification.pb.h"
#include "server_process/child_process.hpp"
#include "support/catch.hpp"

namespace pairgate::test {
namespace {

struct NoCallers final : callers::CallerStore {
  std::vector<callers::Caller> load_callers() override { return {}; }
  void put_caller(const callers::Caller& /*caller*/) override {}
  void delete_caller(const std::string& /*name*/) override {}
};

service::Method row_for(const char* name) {
  const auto no_job = [](const service::Request&) { return std::unique_ptr<service::Job>(); };
  return {name, "sign", service::Queue::quick, service::Audit::unaudited, no_job};
}

struct SigningTable {
  // "started", or why it did not.
  std::string start() const {
    const ScratchFolder folder;
    service::Settings settings;
    settings.data = folder.path();
    settings.audit_file = folder.path() / "audit";
    settings.listen = {"127.0.0.1", 0};
    settings.insecure = true;
    NoCallers callers;
    secrets::Vault vault(folder.path(), folder.path());
    try {
      service::Daemon(settings, vault, {callers, {}})
          .run({.rpcs = table,
                .start = [](const auto&) -> std::string { throw std::runtime_error("started"); },
                .check = {}});
    } catch (const std::exception& error) {
      return error.what();
    }
    return "";
  }

  service::RpcTable table{{std::string(v1::SignRequest::descriptor()->file()->name())},
                          1 << 20,
                          {{"pairgate.v1.SigningService",
                            {row_for("Sign"), row_for("BatchSign"), row_for("ProvePossession")}}}};
  std::vector<service::Method>& rows = table.services[0].methods;
};

TEST_CASE_METHOD(SigningTable, "a server with an RPC that has no row does not start") {
  CHECK(start() == "started");
  SECTION("a method") {
    rows.pop_back();
    CHECK(start().ends_with("no row for pairgate.v1.SigningService.ProvePossession"));
  }
  SECTION("a whole service") {
    table.proto_files.emplace_back(v1::VerifyRequest::descriptor()->file()->name());
    CHECK(start().ends_with("no row for pairgate.v1.VerificationService.Aggregate"));
  }
  SECTION("a service that the linker left out, as nothing uses it") {
    table.proto_files.emplace_back("pairgate/v1/novelty.proto");
    CHECK(start().ends_with("no row for anything in pairgate/v1/novelty.proto"));
  }
}

TEST_CASE_METHOD(SigningTable, "a server with a wrong row does not start") {
  SECTION("open access is never the default") {
    rows[0].operation = {};
    CHECK(start().ends_with("Sign does not say who may call it"));
    rows[0].operation = service::anyone;
    CHECK(start() == "started");
  }
  SECTION("a second row, or one for nothing") {
    rows.push_back(row_for(GENERATE("Sign", "Forge")));
    CHECK(start().ends_with("is a second one, or has no RPC"));
  }
  SECTION("a stream that is none") {
    rows[0].streaming = true;
    CHECK(start().ends_with("is wrong about streaming"));
  }
  SECTION("a job with no queue") {
    rows[0].queue = service::Queue::at_once;
    CHECK(start().ends_with("has the wrong kind of handler"));
  }
}

TEST_CASE_METHOD(SigningTable, "a process offers the rows of its roles, and those with none") {
  rows[0].role = "one";
  rows[1].role = "other";
  CHECK(offered_services(table, {"one"}).at(0).methods.size() == 2);
  rows[2].role = "other";
  CHECK(offered_services(table, {}).empty());
}

}  // namespace
}  // namespace pairgate::test
