#pragma once

namespace pairgate::wire {

// Gives `take` each page of a list. `call` gives the response to a request.
template <class Request, class Call, class Take>
void for_each_page(Request request, Call call, Take take) {
  request.set_page_size(1000);
  do {
    const auto page = call(request);
    take(page);
    if constexpr (requires { page.statement(); }) {
      request.set_page_token(page.statement().next_page_token());
    } else {
      request.set_page_token(page.next_page_token());
    }
  } while (!request.page_token().empty());
}

}  // namespace pairgate::wire
