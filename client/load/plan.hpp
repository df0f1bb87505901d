// What the options ask for. Everything here throws std::invalid_argument, naming the flag at fault.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "load/corpus.hpp"
#include "load/options.hpp"
#include "load/step.hpp"
#include "pairgate/client.hpp"

namespace pairgate::load {

class Plan {
 public:
  explicit Plan(const Options& options);

  std::size_t connections() const { return connections_; }
  double bad_share() const { return bad_share_; }

  // In order of batch size.
  std::vector<Step> steps(const ServerInfo& server) const;

  // For a new corpus.
  Recipe recipe(std::span<const Step> steps) const;
  // A saved corpus supplies whatever the options leave out, and must agree with the rest.
  void check_matches(const Recipe& saved) const;

 private:
  std::string corpus_file_;
  std::optional<Shape> shape_;
  std::optional<Suite> suite_;
  std::optional<std::uint64_t> seed_;
  std::optional<std::uint64_t> corpus_size_;

  std::vector<std::size_t> batch_sizes_;
  std::optional<std::uint64_t> in_flight_;
  std::size_t connections_ = 1;
  double bad_share_ = 0;
  Step common_;
};

// A server hashes a repeated message once, within a request and across the single calls that it
// merges. A corpus that made either repeat would flatter it.
void check_large_enough(const Recipe& recipe, std::span<const Step> steps);

}  // namespace pairgate::load
