#include "services/verify_job.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/text.hpp"
#include "callers/grants.hpp"
#include "services/fields.hpp"
#include "services/limits.hpp"
#include "services/version_search.hpp"
#include "services/weights.hpp"
#include "wire/limits.hpp"

namespace pairgate::services {
namespace {

// In slice_by_cost's unit: a Miller loop with its key's checks.
constexpr std::size_t key_cost = 4;
// A Waters key has hundreds of points to check. So many bytes of it are worth a signature.
constexpr std::size_t key_bytes_for_one = 1024;

std::size_t shared_message_bytes(const v1::VerifyItem& item) {
  return item.public_keys().size() * item.message().size();
}

std::optional<Verdict> past_a_limit(const v1::VerifyItem& item, std::size_t weight) {
  const auto too_large = [](std::size_t size, const char* what, std::size_t limit) {
    return Verdict{false, Reason::too_large,
                   "the aggregate has " + std::to_string(size) + what +
                       ", and the server's limit is " + std::to_string(limit)};
  };
  const std::size_t most = max_aggregate_keys / weight;
  if (const std::size_t keys = item.public_keys().size(); keys > most)
    return too_large(keys, " keys", most);
  if (const std::size_t messages = item.messages().size(); messages > most)
    return too_large(messages, " messages", most);
  if (const std::size_t bytes = shared_message_bytes(item); bytes > max_shared_message_bytes)
    return too_large(bytes, " message bytes over all its keys", max_shared_message_bytes);
  return std::nullopt;
}

std::size_t signatures_in(const v1::VerifyItem& item) {
  return std::max({item.public_keys_size(), item.messages_size(), 1});
}

// An estimate: it sees that items share a key only where they are neighbours.
bool has_new_key(const v1::VerifyItem& item, const v1::VerifyItem* previous) {
  return previous == nullptr || previous->public_key() != item.public_key() ||
         previous->key_name() != item.key_name();
}

std::size_t cost_of(const v1::VerifyItem& item, bool new_key) {
  const std::size_t hashed = item.message().size() + shared_message_bytes(item);
  const std::size_t keys = item.public_keys().size() + (new_key ? 1 : 0);
  return std::max(keys * key_cost, signatures_in(item)) + hashing_cost(hashed);
}

std::vector<Bytes> to_list(const google::protobuf::RepeatedPtrField<std::string>& fields) {
  std::vector<Bytes> list;
  list.reserve(fields.size());
  for (const std::string& field : fields) list.push_back(bytes_of(field));
  return list;
}

VerifyItem decode(const v1::VerifyItem& item, const std::string& default_suite) {
  return {.suite = item.suite().empty() ? default_suite : item.suite(),
          .public_key = bytes_of(item.public_key()),
          .message = item.has_message() ? std::optional(bytes_of(item.message())) : std::nullopt,
          .signature = bytes_of(item.signature()),
          .dst = item.dst(),
          .public_keys = to_list(item.public_keys()),
          .messages = to_list(item.messages()),
          .key_version = item.key_name().empty() ? item.key_version() : 0,
          .proof = item.has_proof() ? std::optional(bytes_of(item.proof())) : std::nullopt};
}

}  // namespace

// Items from any number of jobs, judged as one batch. Those that name a key with several versions
// may need further rounds.
class VerifyJob::Batch {
 public:
  void add(VerifyJob& job, std::size_t slice) {
    for (std::size_t i = job.slicing_.bounds[slice]; i < job.slicing_.bounds[slice + 1]; ++i) {
      const v1::VerifyItem& item = *job.items_[i];
      if (auto refusal = past_a_limit(item, job.weights_[i])) {
        job.verdicts_[i] = std::move(*refusal);
        continue;
      }
      Place place{&job.verdicts_[i], &job.doubts_[slice], std::nullopt};
      if (!item.key_name().empty()) place.search.emplace(item, job.keys_.at(item.key_name()).get());
      enter(std::move(place), decode(item, job.default_suite_));
    }
  }

  void judge(const bls::Verifier& verifier) {
    while (!items_.empty()) {
      std::vector<VerifyItem> items = std::exchange(items_, {});
      std::vector<Place> places = std::exchange(places_, {});
      std::vector<Verdict> verdicts = verifier.verify_batch(items);
      for (std::size_t i = 0; i < places.size(); ++i) {
        Verdict& verdict = verdicts.at(i);
        const auto& search = places[i].search;
        if (search && verdict.valid) verdict.key_version = search->version();
        if (search && verdict.reason == Reason::mismatch) {
          enter(std::move(places[i]), std::move(items[i]));
        } else {
          *places[i].verdict = std::move(verdict);
        }
      }
    }
  }

 private:
  struct Place {
    Verdict* verdict;
    std::exception_ptr* doubt;
    std::optional<VersionSearch> search;
  };

  void enter(Place place, VerifyItem item) {
    try {
      if (auto verdict = place.search ? place.search->advance(item) : std::nullopt) {
        *place.verdict = std::move(*verdict);
        return;
      }
    } catch (const Refusal&) {
      // It fails this item's call alone, not the others that were merged with it.
      *place.doubt = std::current_exception();
      return;
    }
    places_.push_back(std::move(place));
    items_.push_back(std::move(item));
  }

  std::vector<Place> places_;
  std::vector<VerifyItem> items_;
};

void VerifyJob::prepare(const service::Request& request, std::vector<const v1::VerifyItem*> items,
                        std::size_t request_memory, const std::string& default_suite) {
  items_ = std::move(items);
  // Cut short, since every item may get a copy.
  default_suite_ = ascii_prefix(default_suite, wire::max_suite_bytes);
  verdicts_.resize(items_.size());
  memory_ = request_memory + items_.size() * sizeof(Verdict);

  std::vector<std::size_t> costs;
  costs.reserve(items_.size());
  const v1::VerifyItem* previous = nullptr;
  std::size_t weight = 1;
  for (const v1::VerifyItem* item : items_) {
    find_key(request, item->key_name());
    if (previous == nullptr || previous->suite() != item->suite() ||
        previous->key_name() != item->key_name())
      weight = weight_of(suite_of(*item));
    weights_.push_back(static_cast<std::uint8_t>(weight));
    const bool new_key = has_new_key(*item, std::exchange(previous, item));
    const std::size_t for_key =
        new_key && weight > 1 ? item->public_key().size() / key_bytes_for_one : 0;
    costs.push_back(past_a_limit(*item, weight) ? 1 : weight * (cost_of(*item, new_key) + for_key));
    signers_ += weight * (signatures_in(*item) + for_key);
  }
  slicing_ = slice_by_cost(costs, resources_.threads);
  doubts_.resize(slicing_.slices());
}

void VerifyJob::find_key(const service::Request& request, const std::string& name) {
  if (name.empty() || keys_.contains(name)) return;
  // Text that is no key's name tells nothing of any key, and is one item's verdict.
  if (keys::is_key_name(name)) callers::require(*request.caller, request.method.operation, name);
  keys_[name] = resources_.keys.find(name);
}

// An item with no known suite is refused at almost no cost.
Suite VerifyJob::suite_of(const v1::VerifyItem& item) const {
  if (item.key_name().empty())
    return parse_suite(item.suite().empty() ? default_suite_ : item.suite())
        .value_or(Suite::g1_basic);
  const keys::KeyRing::KeyPtr& key = keys_.at(item.key_name());
  return key ? key->spec.suite : Suite::g1_basic;
}

service::Job::Plan VerifyJob::plan() const { return slicing_.plan(memory_, signers_, run_merged); }

void VerifyJob::run(std::size_t slice) {
  Batch batch;
  batch.add(*this, slice);
  batch.judge(resources_.verifier);
}

// The verifier gives each item the verdict that it would get alone, whoever sent its neighbours.
void VerifyJob::run_merged(std::span<Job* const> jobs) {
  const Resources& resources = static_cast<VerifyJob&>(*jobs.front()).resources_;
  resources.count_merged(static_cast<double>(jobs.size()));
  Batch batch;
  for (Job* job : jobs) batch.add(static_cast<VerifyJob&>(*job), 0);
  batch.judge(resources.verifier);
}

std::string VerifyJob::respond() {
  for (const std::exception_ptr& doubt : doubts_) {
    if (doubt) std::rethrow_exception(doubt);
  }
  return encode_response();
}

void VerifyJob::write_verdict(std::size_t index, v1::Verdict& out) const {
  const Verdict& verdict = verdicts_[index];
  out.set_valid(verdict.valid);
  out.set_key_version(verdict.key_version);
  if (verdict.valid) return;
  out.set_reason(static_cast<v1::Reason>(verdict.reason));
  // A detail may quote the caller, and a string that is not UTF-8 would spoil the whole response.
  out.set_detail(ascii_prefix(verdict.detail, max_detail_bytes));
}

}  // namespace pairgate::services
