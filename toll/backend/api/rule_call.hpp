// What surrounds every call of one of the rules' functions.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "service/method.hpp"
#include "toll_rules/handlers.hpp"

namespace pairgate::toll::backend {

// Throws if a list is too long. It comes before decoding.
void check_counts(std::string_view bytes, const google::protobuf::Descriptor& type);

// What a worker knows of a request's row and its caller. A step may outlast the row.
struct Call {
  std::string_view operation;  // one of the constants
  callers::Claim claim;
};

// Again on the worker, since the caller may have been removed while the request waited.
void authorize(const Call& call, const google::protobuf::Message& request);
void authorize(const Call& call, const v1::UploadRequest& request);
// A receipt is of no use without the key that it admits.
void authorize(const Call& call, const v1::ReadmitRequest& request);

// Turns a failure of the store or of pairgated into a Refusal.
void run_rule(Context& context, const Call& call, const std::function<void()>& rule);

}  // namespace pairgate::toll::backend
