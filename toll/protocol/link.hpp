// A connection to a toll server.
#pragma once

#include <memory>

#include "pairgate/client.hpp"
#include "protocol/schedule.hpp"
#include "wire/pages.hpp"

namespace pairgate::wire {
class Connection;
}

namespace pairgate::toll {

// Safe to share between threads, and copies share the connection. Calls throw ServiceError. One
// that meets an outage, or is refused with a hint, is repeated for the options' retry_timeout.
class Link {
 public:
  // Connects on first use. With no server and no profile, to 127.0.0.1:50061.
  explicit Link(ClientOptions options);

  // The method is the one that takes this request.
  template <class Response>
  Response call(const google::protobuf::Message& request) const {
    Response response;
    send(*connection_, request, response);
    return response;
  }

  // Gives `take` each page of a list in turn.
  template <class Response, class Request, class Take>
  void for_each_page(Request request, Take take) const {
    wire::for_each_page(
        std::move(request), [&](const Request& next) { return call<Response>(next); }, take);
  }

  // The server's, which must continue `known`. It asks on a new connection with no credential.
  // A toll that has lost entries is given them back, and if it cannot take them now, this returns
  // `known`. Throws KeyListError too, as for a schedule that has forked.
  Schedule schedule(Schedule known = {}) const;

  // For an answer that breaks the protocol. `what` completes "the server ...".
  ServiceError bad_response(const std::string& what) const;

 private:
  static void send(const wire::Connection& connection, const google::protobuf::Message& request,
                   google::protobuf::Message& response);

  // Returns whether the server has them now.
  static bool give_back(const wire::Connection& stranger, const v1::RestoreScheduleRequest& lost);

  std::shared_ptr<const wire::Connection> connection_;
};

}  // namespace pairgate::toll
