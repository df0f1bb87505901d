// The rows of pairgated's table, run by hand. Each slice is one step, so the counts do not depend
// on the clock.
#pragma once

#include <google/protobuf/message_lite.h>

#include <chrono>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

#include "callers/grants.hpp"
#include "keys/folder.hpp"
#include "services/services.hpp"

namespace pairgate::test {

struct JobBench : Folder {
  std::unique_ptr<service::Job> job_for(std::string_view name,
                                        const google::protobuf::MessageLite& fields) {
    const std::string bytes = fields.SerializeAsString();
    for (const service::Service& each : table.services) {
      for (const service::Method& method : each.methods) {
        if (method.name != name) continue;
        service::Request request{method, bytes, caller, {}, {}, {}, {}};
        request.rate = rate;
        request.charge_more = [this](std::size_t items) { charged_later += items; };
        return std::get<service::Method::MakeJob>(method.handler)(request);
      }
    }
    throw std::logic_error("there is no such row");
  }

  // Runs the rest of a job, of which `done` slices have run, and returns how many it had in all.
  static std::size_t run_out(service::Job& job, std::size_t done = 0) {
    for (std::size_t count = done == 0 ? job.plan().slices : job.next_round(); count > 0;
         count = job.next_round()) {
      while (count-- > 0) job.run(done++);
    }
    return done;
  }

  template <class Response>
  static Response response_of(service::Job& job) {
    Response response;
    if (!response.ParseFromString(job.respond())) throw std::logic_error("a malformed response");
    return response;
  }

  std::uint32_t rate = 0;
  std::size_t charged_later = 0;
  std::shared_ptr<const callers::Caller> caller =
      std::make_shared<callers::Caller>(callers::Caller{"c", {callers::everything()}});
  callers::Registry registry{*store, {}};
  telemetry::AuditLog audit{scratch.path() / "audit.log"};
  services::Resources resources{.keys = *ring,
                                .ledger = *store,
                                .callers = registry,
                                .audit = audit,
                                .certificates = nullptr,
                                .threads = 1,
                                .up_to_date = {},
                                .problems = {},
                                .now = [] { return std::chrono::sys_seconds(); },
                                .count_merged = [](double /*calls*/) {},
                                .count_issued = {},
                                .count_redeemed = {},
                                .slice_time = {}};
  service::RpcTable table = services::rpc_table(resources);
};

}  // namespace pairgate::test
