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

// Of long messages and tags, in slice_by_cost's unit.
std::size_t hashing_cost_of(const v1::VerifyItem& item) {
  std::size_t bytes = item.message().size() + shared_message_bytes(item) + item.dst().size();
  for (const std::string& message : item.messages()) bytes += message.size();
  return hashing_cost(bytes);
}

std::size_t cost_of(const v1::VerifyItem& item, bool new_key) {
  const std::size_t keys = item.public_keys().size() + (new_key ? 1 : 0);
  return std::max(keys * key_cost, signatures_in(item)) + hashing_cost_of(item);
}

// Against the caller's rate, for one pass.
std::size_t charge_for(const v1::VerifyItem& item, std::size_t weight) {
  return weight * signatures_in(item) + hashing_cost_of(item);
}

// A key of these suites can take far longer to read than a signature to check, and no merged batch
// can be interrupted.
bool has_dear_keys(Suite suite) {
  using enum suites::Scheme;
  const suites::Scheme scheme = suites::suite_info(suite).scheme;
  return scheme == rsa || scheme == waters1 || scheme == waters2;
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

void VerifyJob::prepare(const service::Request& request, std::vector<const v1::VerifyItem*> items,
                        std::size_t request_memory, const std::string& default_suite) {
  items_ = std::move(items);
  // Cut short, since every item may get a copy.
  default_suite_ = ascii_prefix(default_suite, wire::max_suite_bytes);
  verdicts_.resize(items_.size());

  std::vector<std::size_t> costs;
  std::vector<std::size_t> memories;
  costs.reserve(items_.size());
  memories.reserve(items_.size());
  std::size_t first_pass = 0;
  std::size_t in_advance = 0;
  const v1::VerifyItem* previous = nullptr;
  std::size_t weight = 1;
  std::size_t signer_memory = 0;
  for (const v1::VerifyItem* item : items_) {
    find_key(request, item->key_name());
    if (previous == nullptr || previous->suite() != item->suite() ||
        previous->key_name() != item->key_name()) {
      const Suite suite = suite_of(*item);
      weight = weight_of(suite);
      signer_memory = verifying_memory(suite);
      may_merge_ = may_merge_ && !has_dear_keys(suite);
    }
    weights_.push_back(static_cast<std::uint8_t>(weight));
    const bool new_key = has_new_key(*item, std::exchange(previous, item));
    const std::size_t for_key =
        new_key && weight > 1 ? item->public_key().size() / key_bytes_for_one : 0;
    const bool is_refused = past_a_limit(*item, weight).has_value();
    costs.push_back(is_refused ? 1 : weight * (cost_of(*item, new_key) + for_key));
    memories.push_back(is_refused ? 0 : (1 + signatures_in(*item) + for_key) * signer_memory);
    const std::size_t charge = is_refused ? 1 : charge_for(*item, weight) + weight * for_key;
    first_pass += charge;
    // Most signatures are by the newest version, so a single one pays for older ones as it goes.
    if (!is_refused && !item->key_name().empty() && item->messages_size() > 1) {
      const VersionSearch search(*item, keys_.at(item->key_name()).get());
      in_advance += charge * (std::max<std::size_t>(search.most_passes(), 1) - 1);
    }
  }
  charge_ = allowance_.open(request, first_pass, in_advance);
  cut_by(costs);
  memory_ = request_memory + items_.size() * sizeof(Verdict);
  count_working_memory(memories);
  open_.resize(slicing().parts());
  doubts_.resize(slicing().parts());
}

void VerifyJob::find_key(const service::Request& request, const std::string& name) {
  if (name.empty() || keys_.contains(name)) return;
  // Text that is no key's name tells nothing of any key, and is one item's verdict.
  if (keys::is_key_name(name)) callers::require(*request.caller, request.method.operation, name);
  keys_[name] = resources().keys.find(name);
}

// An item with no known suite is refused at almost no cost.
Suite VerifyJob::suite_of(const v1::VerifyItem& item) const {
  if (item.key_name().empty())
    return parse_suite(item.suite().empty() ? default_suite_ : item.suite())
        .value_or(Suite::g1_basic);
  const keys::KeyRing::KeyPtr& key = keys_.at(item.key_name());
  return key ? key->spec.suite : Suite::g1_basic;
}

service::Job::Plan VerifyJob::plan() const {
  return plan_for(memory_, charge_, may_merge_ ? run_merged : nullptr);
}

void VerifyJob::enter(std::size_t index, std::size_t part) {
  const v1::VerifyItem& item = *items_[index];
  if (auto refusal = past_a_limit(item, weights_[index])) {
    verdicts_[index] = std::move(*refusal);
    return;
  }
  std::optional<OpenItems::ByName> by_name;
  if (!item.key_name().empty()) {
    by_name = {{item, keys_.at(item.key_name()).get()},
               &allowance_,
               charge_for(item, weights_[index]),
               &doubts_[part]};
  }
  open_[part].add(decode(item, default_suite_), verdicts_[index], by_name);
}

Steps VerifyJob::work(std::size_t part) {
  for (std::size_t i = slicing().bounds[part]; !was_merged_ && i < slicing().bounds[part + 1];
       ++i) {
    enter(i, part);
    if (signatures_in(*items_[i]) > 1) co_yield Steps::pause;
  }
  co_yield open_[part].judge(resources().verifier);
}

void VerifyJob::run_merged(std::span<Job* const> jobs) {
  std::vector<OpenItems*> calls;
  for (Job* each : jobs) {
    auto& job = static_cast<VerifyJob&>(*each);
    job.was_merged_ = true;
    for (std::size_t i = 0; i < job.items_.size(); ++i) job.enter(i, 0);
    calls.push_back(job.open_.data());
  }
  OpenItems::judge_merged(calls, static_cast<VerifyJob&>(*jobs.front()).resources());
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    if (calls[i]->empty()) static_cast<VerifyJob&>(*jobs[i]).skip_work();
  }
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
