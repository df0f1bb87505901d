#pragma once

#include <string>
#include <string_view>

#include "refusal/refusal.hpp"
#include "service/messages.hpp"
#include "services/limits.hpp"

namespace pairgate::services {

inline Refusal too_many_items(std::size_t most) {
  const std::string limit = std::to_string(most);
  return {Refusal::Code::invalid_argument,
          "TOO_MANY_ITEMS",
          "a request may hold at most " + limit + " items; split it",
          {{"limit", limit}}};
}

// Passes the request on, undecoded, if the list in this field is within the limit. Two million
// empty items fit one request, and would take hundreds of megabytes to decode.
inline std::string_view within_item_limit(std::string_view request, int field,
                                          std::size_t most = max_batch_items) {
  if (service::field_count_exceeds(request, field, most)) throw too_many_items(most);
  return request;
}

inline void require_items(int count) {
  if (count == 0) {
    throw Refusal(Refusal::Code::invalid_argument, "EMPTY_BATCH",
                  "the request holds no items; send at least one");
  }
}

}  // namespace pairgate::services
