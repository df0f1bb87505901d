#pragma once

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

namespace pairgate::test {

inline std::string read_text(const std::filesystem::path& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return text.str();
}

inline void write_text(const std::filesystem::path& file, const std::string& text) {
  std::ofstream(file) << text;
}

}  // namespace pairgate::test
