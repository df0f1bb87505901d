#pragma once

#include <string>

#include "runtime/job.hpp"
#include "runtime/messages.hpp"
#include "services/limits.hpp"

namespace pairgate::services {

// Passes the request on, undecoded, if the list in this field is within the limit. Two million
// empty items fit one request, and would take hundreds of megabytes to decode.
inline grpc::ByteBuffer within_item_limit(const grpc::ByteBuffer& request, int field) {
  if (runtime::field_count_exceeds(request, field, max_batch_items)) {
    throw runtime::CallError(
        grpc::INVALID_ARGUMENT, {"TOO_MANY_ITEMS", {{"limit", std::to_string(max_batch_items)}}},
        "a request may hold at most " + std::to_string(max_batch_items) + " items; split it");
  }
  return request;  // copies references, not bytes
}

inline void require_items(int count) {
  if (count == 0) {
    throw runtime::CallError(grpc::INVALID_ARGUMENT, {"EMPTY_BATCH"},
                             "the request holds no items; send at least one");
  }
}

}  // namespace pairgate::services
