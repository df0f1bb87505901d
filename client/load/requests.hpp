#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "load/corpus.hpp"

namespace pairgate::load {

// A corpus, serialised once, with a share of it spoiled. It is a ring: any run of its items is the
// body of a BatchVerifyRequest, and any one item is that of a VerifyRequest too.
class Requests {
 public:
  // Any share above 0 spoils at least one signature.
  Requests(const Corpus& corpus, double bad_share);

  std::size_t size() const { return valid_.size(); }
  std::size_t bad_count() const { return bad_count_; }
  bool is_valid(std::uint64_t place) const { return valid_[place % size()]; }

  // Up to size() items. The second part is empty unless they pass the end of the ring.
  std::array<std::string_view, 2> body(std::uint64_t first, std::size_t count) const;
  // Keeps every body alive.
  std::shared_ptr<const void> owner() const { return bytes_; }

 private:
  std::shared_ptr<std::string> bytes_ = std::make_shared<std::string>();
  std::vector<std::size_t> offsets_{0};
  std::vector<bool> valid_;
  std::size_t bad_count_;
};

}  // namespace pairgate::load
