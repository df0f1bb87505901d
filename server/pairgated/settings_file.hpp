#pragma once

#include <filesystem>

#include "settings.hpp"

namespace pairgate::server {

inline constexpr int max_threads = 1024;

// Replaces the settings that the file has. Throws std::invalid_argument, naming the line.
void apply_settings_file(const std::filesystem::path& file, Settings& settings);

}  // namespace pairgate::server
