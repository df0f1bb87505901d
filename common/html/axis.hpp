// The scale of a plot.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace pairgate::html {

// From 0, or a round number below it, to a round number, in about five round steps.
class Axis {
 public:
  explicit Axis(double most, double least = 0, double finest_step = 0) {
    most = most > least ? most : least + 1;
    const double range = std::max(most - least, 5 * finest_step);
    const double power = std::pow(10, std::floor(std::log10(range / 5)));
    for (const double factor : {10, 5, 2, 1}) {
      if (5 * factor * power >= range) step_ = factor * power;
    }
    first_ = static_cast<int>(std::floor(least / step_));
    last_ = static_cast<int>(std::ceil(most / step_));
  }

  // From 0 at its start to 1 at its end.
  double share(double value) const { return (value - step_ * first_) / (step_ * (last_ - first_)); }

  std::vector<double> ticks() const {
    std::vector<double> values;
    for (int i = first_; i <= last_; ++i) values.push_back(i * step_);
    return values;
  }

 private:
  double step_ = 1;
  int first_ = 0;
  int last_ = 1;
};

}  // namespace pairgate::html
