#pragma once

#include <memory>

#include "connection/connection.hpp"
#include "pairgate/client.hpp"

namespace pairgate::sdk {

// A connection to pairgated, which describes itself before any other call.
class Connection : public wire::Connection {
 public:
  explicit Connection(const ClientOptions& options);

  Connection until(Deadline deadline) const;

  ServerInfo fetch_info() const;
  // The last answer, or a new one if there is none.
  ServerInfo info() const;

  // Asks for info() first, so that a server which never answers costs only the connect timeout.
  grpc::Status send(const Message& request, Message& response, Outage outage = Outage::fail,
                    int* attempts = nullptr) const;

  // As send(), but throws ServiceError.
  template <class Response>
  Response call(const Message& request, Outage outage = Outage::fail) const {
    Response response;
    check(send(request, response, outage));
    return response;
  }

  // Gives `take` each page of a list.
  template <class Response, class Request, class Take>
  void for_each_page(Request request, Take take) const {
    request.set_page_size(1000);
    do {
      const auto page = call<Response>(request);
      if (!request.page_token().empty() && page.next_page_token() == request.page_token())
        throw bad_response("gave a list that never ends");
      take(page);
      request.set_page_token(page.next_page_token());
    } while (!request.page_token().empty());
  }

 private:
  struct LastInfo;

  std::shared_ptr<LastInfo> last_;
};

}  // namespace pairgate::sdk
