#include "toll_api/rpc_table.hpp"

#include "server_process/child_process.hpp"
#include "support/catch.hpp"
#include "toll_api/server.hpp"
#include "toll_store/folder_store.hpp"

namespace pairgate::toll::backend {
namespace {

using service::Queue;

struct Table {
  test::ScratchFolder folder;
  FolderStore store{folder.path()};
  telemetry::AuditLog audit{folder.path() / "audit"};
  // Nothing is called, so it never connects.
  Context context{store, Client({.server = "127.0.0.1:1", .insecure = true}), {}, {}};
  service::RpcTable table = rpc_table(context, audit);
};

TEST_CASE_METHOD(Table, "each service has the access, queue and role that the first release gave") {
  using Access = std::tuple<std::string_view, Queue, std::string_view>;
  const std::map<std::string, Access> released{
      {"pairgate.toll.v1.OperatorService", {"toll.operate", Queue::admin, ""}},
      {"pairgate.toll.v1.PaymentService", {service::anyone, Queue::bulk, "payment"}},
      {"pairgate.toll.v1.RegistrationService", {service::anyone, Queue::bulk, "registration"}},
      {"pairgate.toll.v1.ScheduleService", {service::anyone, Queue::bulk, ""}},
      {"pairgate.toll.v1.VerifyService", {"toll.upload", Queue::quick, "verify"}}};
  const auto services = offered_services(table, all_roles);
  CHECK(services.size() == released.size());
  for (const service::Service& each : services) {
    for (const service::Method& row : each.methods) {
      INFO(row.name);
      // Readmit is for a reader whose credential the toll does not know.
      CHECK(Access(row.operation, row.queue, row.role) ==
            (row.name == "Readmit" ? Access(service::anyone, Queue::bulk, "verify")
                                   : released.at(each.name)));
      CHECK(row.uses_records == (row.operation != service::anyone));
    }
  }
}

TEST_CASE_METHOD(Table, "every change by an operator is audited, and nothing else") {
  std::set<std::string> audited;
  for (const service::Service& each : table.services) {
    for (const service::Method& row : each.methods) {
      CHECK(row.audit != service::Audit::each_use);
      if (row.audit == service::Audit::each_change) audited.insert(row.name);
    }
  }
  CHECK(audited == std::set<std::string>{"AnnouncePeriod", "BeginRecovery", "ConfirmOperators",
                                         "EndRecovery", "ClosePeriod", "DecideCase", "DeleteCaller",
                                         "EndVehicle", "ImportVehicles", "LowerTariff", "PostEntry",
                                         "PutCaller", "ReleaseReader", "UpdateAccount",
                                         "VoidResults"});
}

TEST_CASE_METHOD(Table, "the toll's table is refused without any one of its services") {
  table.services.erase(table.services.begin() + GENERATE(range(0, 5)));
  CHECK_THROWS_AS(offered_services(table, {"verify"}), std::logic_error);
}

}  // namespace
}  // namespace pairgate::toll::backend
