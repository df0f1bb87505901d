// How each group of calls is offered to the runtime.
#pragma once

#include "backend/site.hpp"

namespace pairgate::toll::backend {

// The request's type names the method, and its .proto file the service.
struct Route {
  template <class Request, class Response>
  Route(Response (*handler)(Site&, const Request&))
      : prototype(&Request::default_instance()),
        handle([handler](Site& site, const google::protobuf::Message& request) {
          return handler(site, static_cast<const Request&>(request)).SerializeAsString();
        }) {}

  const google::protobuf::Message* prototype;
  std::function<std::string(Site&, const google::protobuf::Message&)> handle;
};

std::vector<Route> announcement_routes();
std::vector<Route> period_routes();
std::vector<Route> fleet_routes();
std::vector<Route> office_routes();
std::vector<Route> caller_routes();
std::vector<Route> registration_routes();
std::vector<Route> upload_routes();
std::vector<Route> payment_routes();

}  // namespace pairgate::toll::backend
