#include "protocol/link.hpp"

#include <utility>

#include "connection/connection.hpp"
#include "connection/unary_call.hpp"

namespace pairgate::toll {

void Link::send(const wire::Connection& connection, const google::protobuf::Message& request,
                google::protobuf::Message& response) {
  const grpc::Status status = connection.send(request, response, wire::Connection::Outage::retry);
  if (status.error_code() == grpc::UNIMPLEMENTED) {
    throw ServiceError(ServiceError::Code::unimplemented, "",
                       "the server at " + connection.endpoint().server + " does not offer " +
                           std::string(wire::method_taking(request).service()->name()) +
                           ": is it the right pairgate-toll?");
  }
  connection.check(status);
}

Link::Link(ClientOptions options) {
  if (options.server.empty() && options.profile.empty()) options.server = "127.0.0.1:50061";
  connection_ = std::make_shared<const wire::Connection>(options);
}

bool Link::give_back(const wire::Connection& stranger, const v1::RestoreScheduleRequest& lost) try {
  v1::RestoreScheduleResponse response;
  send(stranger, lost, response);
  return true;
} catch (const ServiceError& error) {
  // Nothing else shows that a server with no schedule is the same toll.
  if (lost.start() > 0) return false;
  if (error.reason() != "SCHEDULE_MISMATCH") throw;
  throw KeyListError("the server has no schedule, and did not sign this one: it is another toll's");
}

Schedule Link::schedule(Schedule known) const {
  const wire::Connection stranger = connection_->anonymous();
  for (bool has_given_back = false;;) {
    v1::GetScheduleRequest request;
    request.set_start(static_cast<std::uint32_t>(known.size()));
    v1::GetScheduleResponse page;
    send(stranger, request, page);
    if (page.size() >= known.size()) {
      if (known.extend(page)) return known;
      continue;
    }
    // Only the end of a whole list is signed.
    if (known.size() > 0 && known.signature().empty())
      throw KeyListError("the schedule was cut while it was being fetched");
    const v1::RestoreScheduleRequest lost = known.lacking_from(page);
    if (!std::exchange(has_given_back, true) && give_back(stranger, lost)) continue;
    if (page.size() == 0) throw KeyListError("the server has no schedule, and takes none back");
    return known;
  }
}

ServiceError Link::bad_response(const std::string& what) const {
  return connection_->bad_response(what);
}

}  // namespace pairgate::toll
