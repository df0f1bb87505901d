#include "protocol/link.hpp"

#include "connection/connection.hpp"
#include "connection/unary_call.hpp"

namespace pairgate::toll {

void Link::send(const wire::Connection& connection, const google::protobuf::Message& request,
                google::protobuf::Message& response) {
  const grpc::Status status = connection.send(request, response, wire::Connection::Outage::retry);
  if (status.error_code() == grpc::UNIMPLEMENTED) {
    throw ServiceError(ServiceError::Code::unimplemented, "",
                       "the server at " + connection.endpoint().server + " does not offer " +
                           wire::method_taking(request).service()->name() +
                           ": is it the right pairgate-toll?");
  }
  connection.check(status);
}

Link::Link(ClientOptions options) {
  if (options.server.empty() && options.profile.empty()) options.server = "127.0.0.1:50061";
  connection_ = std::make_shared<const wire::Connection>(options);
}

Schedule Link::schedule(Schedule known) const {
  const wire::Connection stranger = connection_->anonymous();
  v1::GetScheduleResponse page;
  do {
    v1::GetScheduleRequest request;
    request.set_start(static_cast<std::uint32_t>(known.size()));
    send(stranger, request, page);
  } while (!known.extend(page));
  return known;
}

ServiceError Link::bad_response(const std::string& what) const {
  return connection_->bad_response(what);
}

}  // namespace pairgate::toll
