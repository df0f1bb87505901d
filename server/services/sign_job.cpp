#include "services/sign_job.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "service/auditing.hpp"
#include "services/batch_size.hpp"
#include "services/key_access.hpp"
#include "services/weights.hpp"

namespace pairgate::services {
namespace {

// In slice_by_cost's unit, for a signature in G2. One in G1 takes less than half as long.
constexpr std::size_t signature_cost = 4;
// So many make a step, divided by the suite's weight, but never too few to fill the lanes.
constexpr std::size_t signatures_in_a_step = 128;
constexpr std::size_t lanes = 8;
// A signature in G2, in its vector and in the response. Dearer suites have longer ones.
constexpr std::size_t signature_memory = 256;
// In these suites a signature has up to 384 bytes, and the response must fit gRPC's default limit.
constexpr std::size_t long_signature_weight = 16;
constexpr std::size_t max_long_signatures = 8192;

}  // namespace

void SignJob::prepare(const service::Request& request, const std::string& key_name,
                      std::uint32_t key_version, std::vector<ByteView> messages,
                      std::size_t request_memory) {
  require_key(request, key_name);
  const auto key = existing_key(resources().keys, key_name);
  use_.key = key_name;
  // Chosen once, so that a rotation between two slices cannot mix versions.
  use_.key_version = key_version != 0 ? key_version : key->versions.back().number;
  use_.items = messages.size();

  messages_ = std::move(messages);
  signatures_.resize(messages_.size());
  weight_ = weight_of(key->spec.suite);
  if (weight_ >= long_signature_weight && messages_.size() > max_long_signatures)
    throw too_many_items(max_long_signatures);
  memory_ =
      request_memory + messages_.size() * signature_memory * std::min<std::size_t>(weight_, 4);
  std::vector<std::size_t> costs;
  costs.reserve(messages_.size());
  for (const ByteView message : messages_) {
    costs.push_back(weight_ * signature_cost + hashing_cost(message.size()));
    charge_ += weight_ + hashing_cost(message.size());
  }
  cut_by(costs);
  refusals_.resize(slicing().parts());
}

service::Job::Plan SignJob::plan() const { return plan_for(memory_, charge_, run_merged); }

void SignJob::sign(std::span<const ByteView> messages, std::span<Bytes> signatures) const {
  auto made = resources().keys.sign(use_.key, use_.key_version, messages).signatures;
  for (std::size_t i = 0; i < signatures.size(); ++i) signatures[i] = std::move(made.at(i));
}

Steps SignJob::work(std::size_t part) {
  const std::size_t most = std::max(signatures_in_a_step / weight_, lanes);
  const std::size_t end = slicing().bounds[part + 1];
  try {
    for (std::size_t begin = slicing().bounds[part]; begin < end; begin += most) {
      if (begin > slicing().bounds[part]) co_yield Steps::pause;
      const std::size_t count = std::min(most, end - begin);
      sign(std::span(messages_).subspan(begin, count),
           std::span(signatures_).subspan(begin, count));
    }
  } catch (const Refusal&) {
    refusals_[part] = std::current_exception();
  }
}

// The jobs have one key and version, so a refusal of one is a refusal of all.
void SignJob::sign_together(std::span<SignJob* const> jobs) {
  std::vector<ByteView> messages;
  for (const SignJob* job : jobs)
    messages.insert(messages.end(), job->messages_.begin(), job->messages_.end());
  std::vector<Bytes> signatures(messages.size());
  try {
    jobs.front()->sign(messages, signatures);
  } catch (const Refusal&) {
    for (SignJob* job : jobs) job->refusals_[0] = std::current_exception();
  }
  auto next = signatures.begin();
  for (SignJob* job : jobs) {
    for (Bytes& signature : job->signatures_) signature = std::move(*next++);
  }
}

void SignJob::run_merged(std::span<Job* const> jobs) {
  const Resources& resources = static_cast<SignJob&>(*jobs.front()).resources();
  resources.count_merged(static_cast<double>(jobs.size()));
  std::map<std::pair<std::string_view, std::uint32_t>, std::vector<SignJob*>> by_key;
  for (Job* each : jobs) {
    auto* const job = static_cast<SignJob*>(each);
    by_key[{job->use_.key, job->use_.key_version}].push_back(job);
  }

  std::vector<telemetry::AuditEvent> uses;
  for (const auto& [key, group] : by_key) {
    sign_together(group);
    for (SignJob* job : group) {
      uses.emplace_back(job->use_).outcome = service::outcome_of(job->refusals_[0]);
      job->audited_ = true;
      job->skip_work();
    }
  }
  // If this throws, every job fails with it.
  resources.audit.record(uses, telemetry::AuditLog::Durability::written);
}

std::string SignJob::respond() {
  const auto refused = std::find_if(refusals_.begin(), refusals_.end(),
                                    [](const std::exception_ptr& each) { return each != nullptr; });
  const std::exception_ptr refusal = refused == refusals_.end() ? nullptr : *refused;
  if (!audited_) service::record_use(resources().audit, use_, refusal);
  if (refusal) std::rethrow_exception(refusal);
  return encode_response(signatures_, use_.key_version);
}

}  // namespace pairgate::services
