// A connection to a toll server.
#pragma once

#include <memory>

#include "pairgate/client.hpp"
#include "protocol/schedule.hpp"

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
    exchange(request, response);
    return response;
  }

  // Gives `take` each page of a list in turn.
  template <class Response, class Request, class Take>
  void for_each_page(Request request, Take take) const {
    request.set_page_size(1000);
    do {
      const auto page = call<Response>(request);
      take(page);
      request.set_page_token(next_page_token(page));
    } while (!request.page_token().empty());
  }

  // The server's, which must continue `known`. It asks on a new connection with no credential.
  // Throws KeyListError too.
  Schedule schedule(Schedule known = {}) const;

  // For an answer that breaks the protocol. `what` completes "the server ...".
  ServiceError bad_response(const std::string& what) const;

 private:
  struct State;

  void exchange(const google::protobuf::Message& request,
                google::protobuf::Message& response) const;

  template <class Response>
  static std::string next_page_token(const Response& page) {
    if constexpr (requires { page.statement(); }) {
      return page.statement().next_page_token();
    } else {
      return page.next_page_token();
    }
  }

  std::shared_ptr<const State> state_;
};

// The method's name, without its service's.
std::string method_of(const google::protobuf::Descriptor& request);

}  // namespace pairgate::toll
