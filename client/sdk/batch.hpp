#pragma once

#include <cstddef>
#include <vector>

#include "pairgate/types.hpp"
#include "pairgate/v1/verification.pb.h"
#include "sdk/connection.hpp"

namespace pairgate::sdk {

// The encoded size of a string or message field whose number is below 16.
std::size_t field_bytes(std::size_t content_bytes);

// As many from the front as one request holds, in a repeated field that has `room` bytes.
std::span<const Bytes> fitting(std::span<const Bytes> items, std::size_t max_items,
                               std::size_t room);

// The items of one request, and the way from its response back to their verdicts.
class Batch {
 public:
  using Items = google::protobuf::RepeatedPtrField<v1::VerifyItem>;
  using Verdicts = google::protobuf::RepeatedPtrField<v1::Verdict>;

  Batch(std::size_t max_items, std::size_t max_bytes)
      : max_items_(max_items), max_bytes_(max_bytes) {}

  // False if there is no room for the item. An empty batch takes any item.
  bool add(const VerifyItem& item);
  std::size_t size() const { return size_; }
  bool full() const { return size_ == max_items_; }

  // Moves the items out, for a request.
  Items take_items() { return std::move(items_); }
  // Throws ServiceError unless the server gave one answer for each item.
  std::vector<Verdict> verdicts(const Connection& connection, const Verdicts& answers) const;

 private:
  std::size_t max_items_;
  std::size_t max_bytes_;
  std::size_t size_ = 0;
  std::size_t bytes_ = 0;
  std::size_t values_ = 0;
  Items items_;
  // An item that fits no request travels as an empty one, which keeps its place in the order.
  std::vector<std::size_t> oversized_;
};

}  // namespace pairgate::sdk
