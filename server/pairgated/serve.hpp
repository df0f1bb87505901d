#pragma once

#include "settings.hpp"

namespace pairgate::server {

// Serves until SIGINT or SIGTERM, and then drains.
void serve(const Settings& settings);

// Replaces the administrator's credentials and profile. A server may be running.
void reset_admin(const Settings& settings);

}  // namespace pairgate::server
