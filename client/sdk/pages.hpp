#pragma once

#include "sdk/connection.hpp"

namespace pairgate::sdk {

// Gives `take` each page of a list.
template <class Method, class Request, class Take>
void for_each_page(const Connection& connection, Method method, Request request, Take take) {
  request.set_page_size(1000);
  do {
    const auto page = connection.call(method, request);
    if (!request.page_token().empty() && page.next_page_token() == request.page_token())
      throw connection.bad_response("gave a list that never ends");
    take(page);
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
}

}  // namespace pairgate::sdk
