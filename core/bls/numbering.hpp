#pragma once

#include <map>
#include <vector>

namespace pairgate::bls {

// Gives each distinct value a number, from 0 in order of first appearance.
template <class Value, class Order>
class Numbering {
 public:
  std::size_t number_of(const Value& value) {
    const auto [place, is_new] = numbers_.try_emplace(value, values_.size());
    if (is_new) values_.push_back(value);
    return place->second;
  }

  const std::vector<Value>& values() const { return values_; }

 private:
  std::map<Value, std::size_t, Order> numbers_;
  std::vector<Value> values_;
};

}  // namespace pairgate::bls
