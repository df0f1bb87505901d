#pragma once

#include <string>
#include <string_view>

#include "pairgate/connection.hpp"
#include "wire/profile.hpp"

namespace pairgate::wire {

// Whether gRPC's words say that the other end accepted a connection, and closed it before any call.
bool was_closed_while_connecting(std::string_view text);

// Whether the other end gave up a call without judging it, as a server does when it stops or needs
// room, and a proxy when it loses its server. The SDK never reports a cancellation of its own.
bool was_cut_off(const ServiceError& failure);

// What happened and what to do about it, for a failure in the server's or gRPC's own words.
std::string explain(const ServiceError& failure, const Profile& endpoint, bool insecure);

}  // namespace pairgate::wire
