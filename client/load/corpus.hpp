// The valid signatures that a load sends over and over. Their keys follow from a seed, and so are
// no secret.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pairgate/types.hpp"

namespace pairgate::load {

inline constexpr std::size_t max_corpus_size = 1'000'000;

enum class Shape { one_key, one_message, distinct };

// For example "one-key".
std::string_view shape_name(Shape shape);
std::optional<Shape> parse_shape(std::string_view name);

struct Recipe {
  Shape shape = Shape::one_key;
  Suite suite = Suite::g1_basic;
  std::uint32_t seed = 1;
  std::size_t size = 0;

  friend bool operator==(const Recipe&, const Recipe&) = default;
};

// Points are compressed.
struct CorpusItem {
  Bytes public_key;
  Bytes message;
  Bytes signature;

  friend bool operator==(const CorpusItem&, const CorpusItem&) = default;
};

struct Corpus {
  Recipe recipe;
  std::vector<CorpusItem> items;  // no two alike
};

// Uses every core. One recipe always gives the same corpus.
Corpus make_corpus(const Recipe& recipe);

// JSON Lines that `pairgate verify` reads too. Throws std::runtime_error if the file exists or
// cannot be written.
void save_corpus(const Corpus& corpus, const std::string& path);

// Throws cmdline::FileError, naming the file, unless it holds the whole of what was saved.
Corpus read_corpus(const std::string& path);

}  // namespace pairgate::load
