#pragma once

#include <chrono>
#include <optional>
#include <string_view>

#include "cmdline/output/stream.hpp"

namespace pairgate::cmdline {

// One line on standard error that is redrawn in place. It does nothing unless that is a terminal.
class ProgressBar {
 public:
  // `share` runs from 0 to 1. Without one, only the caption shows.
  void show(std::optional<double> share, std::string_view caption);
  void erase();

 private:
  Stream stream_ = Stream::standard_error();
  bool enabled_ = stream_.is_terminal();
  std::size_t drawn_width_ = 0;
  std::chrono::steady_clock::time_point drawn_at_;
};

}  // namespace pairgate::cmdline
