#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "connection/connection.hpp"
#include "pairgate/client.hpp"
#include "wire/pages.hpp"

namespace pairgate::sdk {

// A connection to pairgated, which describes itself before any other call.
class Connection : public wire::Connection {
 public:
  explicit Connection(const ClientOptions& options) : wire::Connection(options) {}

  ServerInfo fetch_info() const;
  // The last answer, or a new one if there is none.
  ServerInfo info() const;

  // As send(), after info(), so that a server which never answers costs only the connect timeout.
  grpc::Status try_call(const Message& request, Message& response, Outage outage = Outage::fail,
                        int* attempts = nullptr) const;

  // The same, but throws ServiceError.
  template <class Response>
  Response call(const Message& request, Outage outage = Outage::fail) const {
    Response response;
    check(try_call(request, response, outage));
    return response;
  }

  // Gives `take` each page of a list.
  template <class Response, class Request, class Take>
  void for_each_page(Request request, Take take) const {
    const auto fetch = [&](const Request& next) {
      auto page = call<Response>(next);
      if (!next.page_token().empty() && page.next_page_token() == next.page_token())
        throw bad_response("gave a list that never ends");
      return page;
    };
    wire::for_each_page(std::move(request), fetch, take);
  }

  // Throws ServiceError unless the server gave one answer, such as a "verdict", for each item.
  void check_count(std::size_t answers, std::string_view noun, std::size_t items) const;

 private:
  struct LastInfo {
    std::mutex mutex;
    std::optional<ServerInfo> info;
  };
  std::shared_ptr<LastInfo> last_ = std::make_shared<LastInfo>();
};

}  // namespace pairgate::sdk
