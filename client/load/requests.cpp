#include "load/requests.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "pairgate/v1/verification.pb.h"

namespace pairgate::load {
namespace {

static_assert(int{v1::VerifyRequest::kItemFieldNumber} ==
              int{v1::BatchVerifyRequest::kItemsFieldNumber});

// Flipping it negates a compressed point. That is still in the group, so only a pairing can tell.
constexpr std::uint8_t sign_bit = 0x20;

std::size_t share_of(std::size_t count, double share) {
  if (share <= 0) return 0;
  return std::max<std::size_t>(1, std::llround(static_cast<double>(count) * share));
}

}  // namespace

Requests::Requests(const Corpus& corpus, double bad_share)
    : valid_(corpus.items.size(), true), bad_count_(share_of(size(), bad_share)) {
  std::fill_n(valid_.begin(), bad_count_, false);
  std::shuffle(valid_.begin(), valid_.end(), std::mt19937_64(corpus.recipe.seed));

  v1::VerifyRequest request;
  v1::VerifyItem& item = *request.mutable_item();
  item.set_suite(std::string(suite_alias(corpus.recipe.suite)));
  for (std::size_t i = 0; i < size(); ++i) {
    CorpusItem source = corpus.items[i];
    if (!valid_[i]) source.signature.at(0) ^= sign_bit;
    item.set_public_key(source.public_key.data(), source.public_key.size());
    item.set_message(source.message.data(), source.message.size());
    item.set_signature(source.signature.data(), source.signature.size());
    *bytes_ += request.SerializeAsString();
    offsets_.push_back(bytes_->size());
  }
}

std::array<std::string_view, 2> Requests::body(std::uint64_t first, std::size_t count) const {
  const std::size_t start = first % size();
  const std::size_t end = std::min(start + count, size());
  const std::string_view all = *bytes_;
  return {all.substr(offsets_[start], offsets_[end] - offsets_[start]),
          all.substr(0, offsets_.at(start + count - end))};
}

}  // namespace pairgate::load
