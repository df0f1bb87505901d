#include "service/method.hpp"

#include <google/protobuf/descriptor.h>

#include <map>
#include <stdexcept>

namespace pairgate::service {
namespace {

using RpcsByName = std::map<std::string, const google::protobuf::MethodDescriptor*>;

RpcsByName rpcs_in(const std::vector<std::string>& proto_files) {
  RpcsByName rpcs;
  for (const std::string& name : proto_files) {
    const auto* const file =
        google::protobuf::DescriptorPool::generated_pool()->FindFileByName(name);
    // The linker leaves out a file that no handler uses.
    if (!file) throw std::logic_error("the table of RPCs has no row for anything in " + name);
    for (int i = 0; i < file->service_count(); ++i) {
      const auto& service = *file->service(i);
      for (int j = 0; j < service.method_count(); ++j)
        rpcs[std::string(service.method(j)->full_name())] = service.method(j);
    }
  }
  return rpcs;
}

void check_rows(const RpcTable& table) {
  RpcsByName unlisted = rpcs_in(table.proto_files);
  for (const Service& service : table.services) {
    for (const Method& row : service.methods) {
      const std::string name = service.name + '.' + row.name;
      const auto require = [&](bool condition, const char* fault) {
        if (!condition) throw std::logic_error("the row for " + name + ' ' + fault);
      };
      const auto rpc = unlisted.extract(name);
      require(!rpc.empty(), "is a second one, or has no RPC");
      require(!row.operation.empty(), "does not say who may call it");
      require(row.streaming == rpc.mapped()->client_streaming(), "is wrong about streaming");
      const bool is_answered = std::holds_alternative<Method::Answer>(row.handler);
      require(is_answered == (row.queue == Queue::at_once) &&
                  (!is_answered || row.audit == Audit::unaudited),
              "has the wrong kind of handler");
    }
  }
  if (!unlisted.empty())
    throw std::logic_error("the table of RPCs has no row for " + unlisted.begin()->first);
}

}  // namespace

telemetry::AuditEvent Request::audit_event() const {
  is_audited = true;
  return {.method = method.name,
          .outcome = {},
          .caller = caller->name,
          .credential = claim.credential_id(),
          .peer = std::string(peer)};
}

std::vector<Service> offered_services(RpcTable table, const std::set<std::string>& roles) {
  check_rows(table);
  for (Service& service : table.services) {
    std::erase_if(service.methods, [&](const Method& row) {
      return !row.role.empty() && !roles.contains(std::string(row.role));
    });
  }
  std::erase_if(table.services, [](const Service& service) { return service.methods.empty(); });
  return std::move(table.services);
}

}  // namespace pairgate::service
