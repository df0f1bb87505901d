#include "services/verify_job.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "services/bytes.hpp"
#include "services/limits.hpp"
#include "wire/text.hpp"

namespace pairgate::services {
namespace {

// In slice_by_cost's unit: a Miller loop with its key's checks, and the bytes that take one unit to
// hash.
constexpr std::size_t key_cost = 4;
constexpr std::size_t hashed_bytes_per_unit = 16 << 10;

std::size_t shared_message_bytes(const v1::VerifyItem& item) {
  return item.public_keys().size() * item.message().size();
}

std::optional<Verdict> past_a_limit(const v1::VerifyItem& item) {
  const auto too_large = [](std::size_t size, const char* what, std::size_t limit) {
    return Verdict{false, Reason::too_large,
                   "the aggregate has " + std::to_string(size) + what +
                       ", and the server's limit is " + std::to_string(limit)};
  };
  const std::size_t keys = item.public_keys().size();
  if (keys > max_aggregate_keys) return too_large(keys, " keys", max_aggregate_keys);
  if (const std::size_t bytes = shared_message_bytes(item); bytes > max_shared_message_bytes)
    return too_large(bytes, " message bytes over all its keys", max_shared_message_bytes);
  return std::nullopt;
}

// An estimate: it sees that items share a key only where they are neighbours.
std::size_t cost_of(const v1::VerifyItem& item, const v1::VerifyItem* previous) {
  if (past_a_limit(item)) return 1;
  const std::size_t hashed = item.message().size() + shared_message_bytes(item);
  const bool new_key = previous == nullptr || previous->public_key() != item.public_key();
  const std::size_t keys = item.public_keys().size() + (new_key ? 1 : 0);
  return std::max<std::size_t>(keys * key_cost, 1) + hashed / hashed_bytes_per_unit;
}

std::vector<Bytes> to_list(const google::protobuf::RepeatedPtrField<std::string>& fields) {
  std::vector<Bytes> list;
  list.reserve(fields.size());
  for (const std::string& field : fields) list.push_back(to_bytes(field));
  return list;
}

VerifyItem decode(const v1::VerifyItem& item, const std::string& default_suite) {
  return {.suite = item.suite().empty() ? default_suite : item.suite(),
          .public_key = to_bytes(item.public_key()),
          .message = item.has_message() ? std::optional(to_bytes(item.message())) : std::nullopt,
          .signature = to_bytes(item.signature()),
          .dst = item.dst(),
          .public_keys = to_list(item.public_keys()),
          .messages = to_list(item.messages())};
}

}  // namespace

void VerifyJob::plan(std::vector<const v1::VerifyItem*> items, const std::string& default_suite) {
  items_ = std::move(items);
  // Cut short, since every item may get a copy.
  default_suite_ = wire::printable(default_suite, wire::max_suite_bytes);
  verdicts_.resize(items_.size());

  std::vector<std::size_t> costs;
  costs.reserve(items_.size());
  const v1::VerifyItem* previous = nullptr;
  for (const v1::VerifyItem* item : items_)
    costs.push_back(cost_of(*item, std::exchange(previous, item)));
  slicing_ = slice_by_cost(costs, threads_);
}

void VerifyJob::run(std::size_t slice) {
  const std::size_t begin = slicing_.bounds[slice];
  const std::size_t end = slicing_.bounds[slice + 1];
  std::vector<VerifyItem> batch;
  std::vector<std::size_t> places;
  batch.reserve(end - begin);
  places.reserve(end - begin);
  for (std::size_t i = begin; i < end; ++i) {
    if (auto refusal = past_a_limit(*items_[i])) {
      verdicts_[i] = std::move(*refusal);
    } else {
      batch.push_back(decode(*items_[i], default_suite_));
      places.push_back(i);
    }
  }

  std::vector<Verdict> verdicts = verifier_.verify_batch(batch);
  for (std::size_t i = 0; i < places.size(); ++i) verdicts_[places[i]] = std::move(verdicts.at(i));
}

void VerifyJob::write_verdict(std::size_t index, v1::Verdict& out) const {
  const Verdict& verdict = verdicts_[index];
  out.set_valid(verdict.valid);
  if (verdict.valid) return;
  out.set_reason(static_cast<v1::Reason>(verdict.reason));
  // A detail may quote the caller, and a string that is not UTF-8 would spoil the whole response.
  out.set_detail(wire::printable(verdict.detail, max_detail_bytes));
}

}  // namespace pairgate::services
