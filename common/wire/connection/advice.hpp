#pragma once

#include <string>
#include <string_view>

#include "pairgate/connection.hpp"
#include "wire/profile.hpp"

namespace pairgate::wire {

// Whether gRPC's words say that the other end accepted a connection, and closed it before any call.
bool was_closed_while_connecting(std::string_view text);

// What happened and what to do about it, for a failure in the server's or gRPC's own words.
std::string explain(const ServiceError& failure, const Profile& endpoint, bool insecure);

}  // namespace pairgate::wire
