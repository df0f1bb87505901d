#pragma once

#include <string>

namespace pairgate::load {

// The flags of `pairgate load`, as they were typed: run() checks them all. An empty field means
// that the flag was not given.
struct Options {
  std::string shape{};
  std::string suite{};
  std::string batch_sizes{};
  std::string bad_share{};
  std::string concurrency{};
  std::string rate{};
  std::string max_in_flight{};
  std::string connections{};
  std::string duration{};
  std::string warmup{};
  std::string timeout{};
  std::string corpus{};
  std::string corpus_size{};
  std::string seed{};
  std::string html{};
};

}  // namespace pairgate::load
