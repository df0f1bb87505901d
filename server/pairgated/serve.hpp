#pragma once

#include "settings.hpp"

namespace pairgate::server {

// Serves until SIGINT or SIGTERM, and then drains.
void serve(const Settings& settings);

}  // namespace pairgate::server
