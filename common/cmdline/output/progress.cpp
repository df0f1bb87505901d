#include "cmdline/output/progress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>

namespace pairgate::cmdline {

void ProgressBar::show(std::optional<double> share, std::string_view caption) {
  constexpr std::size_t bar_width = 24;
  constexpr std::chrono::milliseconds interval(100);
  if (!enabled_) return;
  const auto now = std::chrono::steady_clock::now();
  if (drawn_width_ > 0 && now - drawn_at_ < interval) return;

  std::string line;
  if (share) {
    const std::string done(static_cast<std::size_t>(*share * bar_width), '#');
    line = fmt::format("[{:.<{}}] {}%  ", done, bar_width, static_cast<int>(*share * 100));
  }
  line += caption;
  // Long enough to cover the last one, and short enough not to wrap.
  line.resize(std::min(std::max(line.size(), drawn_width_), stream_.width() - 1), ' ');
  stream_.write('\r' + line);
  drawn_width_ = line.size();
  drawn_at_ = now;
}

void ProgressBar::erase() {
  if (drawn_width_ == 0) return;
  stream_.write('\r' + std::string(drawn_width_, ' ') + '\r');
  drawn_width_ = 0;
}

}  // namespace pairgate::cmdline
