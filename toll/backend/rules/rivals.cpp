#include "toll_rules/rivals.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "base/packing.hpp"
#include "protocol/hashes.hpp"
#include "toll_rules/signer_names.hpp"

namespace pairgate::toll::backend {
namespace {

// Rivals' rows are below this, in buckets by a hash, so that each is found at once.
constexpr std::int64_t rivals_end = -(std::int64_t{1} << 32);
constexpr std::int64_t bucket_slots = 1 << 12;
// Only a cheat has more. Those stay on the bill, and so cannot make a comparison slow.
constexpr std::int64_t most_rivals_read = 64;

std::int64_t bucket_of(const Issuance& request) {
  const Digest hash = tagged_hash(
      "rival", {view_of(std::to_string(request.first)), messages_named(request.request_id)});
  return rivals_end - bucket_slots * (stored(number_in(ByteView(hash).first(6))) + 1);
}

// One with no id is known by its indices alone.
bool is_same_request(const Issuance& a, const Issuance& b) {
  if (a.first != b.first || a.count != b.count) return false;
  if (a.is_confirmed() && b.is_confirmed()) return a.digest == b.digest;
  if (a.request_id.empty() || b.request_id.empty())
    return !is_contested(a.request_id) && !is_contested(b.request_id);
  return std::ranges::equal(messages_named(a.request_id), messages_named(b.request_id));
}

// All that two accounts of one request show.
Issuance combined(Issuance held, const Issuance& given) {
  if (was_alone(held)) return held;
  if (was_alone(given)) return given;
  if (given.is_confirmed()) held.digest = given.digest;
  if (held.request_id.empty() || is_contested(given.request_id)) held.request_id = given.request_id;
  return held;
}

}  // namespace

bool was_alone(const Issuance& issuance) {
  return issuance.is_confirmed() && !is_contested(issuance.request_id);
}

Rivals::Rivals(Snapshot db, std::int64_t bill, Issuance request)
    : bill_(bill), request_(std::move(request)) {
  for (Issuance& row : issuances_within(db, bill, request_.first, request_.end())) {
    if (row.first >= 0) consider(std::move(row));
  }
  if (own_ && was_alone(own_->request)) return;
  std::vector<Issuance> rows =
      issuances_starting(db, bill, INT64_MIN, rivals_end, most_rivals_read);
  has_unread_ = std::ssize(rows) == most_rivals_read;
  if (has_unread_) {
    const std::int64_t bucket = bucket_of(request_);
    rows = issuances_starting(db, bill, bucket, bucket + bucket_slots);
  }
  for (Issuance& row : rows) consider(std::move(row));
}

void Rivals::consider(Issuance row) {
  const std::int64_t slot = row.first;
  if (const auto named = slot < 0 ? request_named(row.request_id) : std::nullopt)
    row.first = named->first_index;
  if (row.end() <= request_.first || request_.end() <= row.first) return;
  if (!own_ && is_same_request(row, request_)) {
    own_ = Entered{slot, std::move(row)};
  } else {
    others_.push_back({slot, std::move(row)});
  }
}

bool Rivals::is_place_taken() const {
  return std::ranges::any_of(others_, [](const Entered& each) { return each.slot >= 0; });
}

bool Rivals::disproves(const Entered& rival) const {
  return was_alone(request_) && !rival.request.is_confirmed() &&
         !is_contested(rival.request.request_id);
}

bool Rivals::is_news() const {
  if (own_) {
    const Issuance known = combined(own_->request, request_);
    return known.digest != own_->request.digest || known.request_id != own_->request.request_id;
  }
  if (is_contested(request_.request_id)) return true;
  // Only an id says which indices a row below 0 stands for.
  return std::ranges::none_of(others_, [&](const Entered& rival) {
    return was_alone(rival.request) || (request_.request_id.empty() && !disproves(rival));
  });
}

std::int64_t Rivals::drop_disproved(Transaction db) {
  std::int64_t tokens = 0;
  for (const Entered& rival : others_) {
    if (!disproves(rival)) continue;
    remove_issuance(db, bill_, {rival.slot, rival.request.count});
    tokens += rival.request.count;
  }
  std::erase_if(others_, [&](const Entered& rival) { return disproves(rival); });
  return tokens;
}

void Rivals::update_own(Transaction db, const Issuance& known) const {
  if (!own_) return;
  Issuance row = combined(own_->request, known);
  if (is_place_taken()) {
    row.first = own_->slot;
    if (row.request_id.empty()) row.request_id = own_->request.request_id;
  }
  update_issuance(db, bill_, own_->slot, row);
}

Issuance Rivals::row_for(Snapshot db, Issuance request) const {
  if (!is_place_taken()) return request;
  const std::int64_t bucket = bucket_of(request);
  request.first = bucket;
  for (const Issuance& row : issuances_starting(db, bill_, bucket, bucket + bucket_slots)) {
    if (row.first == request.first) ++request.first;
  }
  return request;
}

}  // namespace pairgate::toll::backend
