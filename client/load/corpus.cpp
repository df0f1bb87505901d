#include "load/corpus.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

#include "openssl/sha256.hpp"
#include "pairgate/bls.hpp"

namespace pairgate::load {
namespace {

constexpr std::size_t chunk_size = 64;

Bytes seeded(const Recipe& recipe, const char* use, std::size_t index) {
  const std::string text = fmt::format("pairgate load {} {} {}", recipe.seed, use, index);
  const auto digest = openssl::Sha256().add(view_of(text)).finish();
  return {digest.begin(), digest.end()};
}

// The items from `first` to `last` share a key.
void sign(Corpus& corpus, std::size_t first, std::size_t last) {
  const Recipe& recipe = corpus.recipe;
  const auto key = bls::SecretKey::derive(
      recipe.suite, seeded(recipe, "key", recipe.shape == Shape::one_key ? 0 : first));
  std::vector<Bytes> messages;
  for (std::size_t i = first; i < last; ++i)
    messages.push_back(seeded(recipe, "message", recipe.shape == Shape::one_message ? 0 : i));
  const std::vector<Bytes> signatures = key.sign_batch(messages);
  for (std::size_t i = 0; i < messages.size(); ++i)
    corpus.items[first + i] = {key.public_key(), messages[i], signatures[i]};
}

}  // namespace

std::string_view shape_name(Shape shape) {
  if (shape == Shape::one_key) return "one-key";
  return shape == Shape::one_message ? "one-message" : "distinct";
}

std::optional<Shape> parse_shape(std::string_view name) {
  for (const Shape shape : {Shape::one_key, Shape::one_message, Shape::distinct}) {
    if (name == shape_name(shape)) return shape;
  }
  return std::nullopt;
}

Corpus make_corpus(const Recipe& recipe) {
  Corpus corpus{recipe, std::vector<CorpusItem>(recipe.size)};
  const std::size_t stride = recipe.shape == Shape::one_key ? chunk_size : 1;
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t first = next.fetch_add(stride); first < recipe.size;
         first = next.fetch_add(stride))
      sign(corpus, first, std::min(first + stride, recipe.size));
  };
  std::vector<std::future<void>> workers(std::max(1U, std::thread::hardware_concurrency()));
  for (auto& worker : workers) worker = std::async(std::launch::async, work);
  for (auto& worker : workers) worker.get();
  return corpus;
}

}  // namespace pairgate::load
