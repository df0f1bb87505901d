// Redeem and BatchRedeem. Only a token that has verified reaches the ledger, so a forgery can
// neither spend a token nor ask whether one is spent.
#include <algorithm>
#include <mutex>

#include "pairgate/v1/tokens.pb.h"
#include "services/batch_size.hpp"
#include "services/fields.hpp"
#include "services/ledger_job.hpp"
#include "services/open_items.hpp"
#include "services/weights.hpp"

namespace pairgate::services {
namespace {

// No token is longer.
constexpr std::size_t max_token_bytes = 2048;

keys::Mark::Digest shortened(const openssl::Sha256::Digest& digest) {
  keys::Mark::Digest out;
  std::copy_n(digest.begin(), out.size(), out.begin());
  return out;
}

const char* detail_of(RedeemOutcome outcome) {
  switch (outcome) {
    case RedeemOutcome::already_spent:
      return "the token was spent before";
    case RedeemOutcome::expired_key:
      return "the token's key has expired";
    case RedeemOutcome::suspended:
      return "a restore, a setback or damage has suspended redemption under the token's key, until "
             "the operator resumes it";
    default:
      return "";
  }
}

class RedeemJob : public LedgerJob {
 public:
  Plan plan() const final {
    Plan plan = committing(plan_for(memory_, slicing().cost, run_merged));
    // RSA gains nothing from a batch, so fewer calls fill a merged slice.
    if (key_->spec.suite == Suite::rsa) plan.cost *= 4;
    plan.gate = &resources().ledger.clearance().is_decided;
    return plan;
  }

 protected:
  using LedgerJob::LedgerJob;

  // The spends must last as long as the job.
  void prepare(const service::Request& request, const std::string& key_name,
               const std::vector<const v1::Spend*>& spends, std::size_t request_memory) {
    list_ = list_with(request, resources(), key_name);
    key_ = existing_key(resources().keys, key_name);
    caller_ = request.caller->name;
    redemptions_.reserve(spends.size());
    for (const v1::Spend* spend : spends) {
      const std::string& context = spend->context();
      if (context.size() != sizeof(SpendContext::bytes) ||
          context.find_first_not_of('\0') == std::string::npos) {
        throw Refusal::invalid_field("the context of the spend at index " +
                                     std::to_string(redemptions_.size()) +
                                     " is not 16 random bytes");
      }
      redemptions_.push_back({spend});
    }
    cut_by(std::vector(spends.size(), weight_of(key_->spec.suite)));
    open_.resize(slicing().parts());
    memory_ = request_memory + spends.size() * sizeof(Redemption);
    count_working_memory(std::vector(spends.size(), 2 * verifying_memory(key_->spec.suite)));
  }

  // `next` gives the message for each spend in turn.
  void write_all(const std::function<v1::Redemption*()>& next) const {
    std::map<RedeemOutcome, double> counts;
    for (const Redemption& each : redemptions_) {
      v1::Redemption& out = *next();
      // Its holder would throw the token away.
      const bool is_in_doubt =
          each.is_expiry_in_doubt && each.mark.outcome == RedeemOutcome::expired_key;
      const RedeemOutcome outcome = is_in_doubt ? RedeemOutcome::suspended : each.mark.outcome;
      const char* const detail =
          is_in_doubt ? "the token's key has expired by a clock that is in doubt" : each.detail;
      out.set_outcome(static_cast<v1::RedeemOutcome>(outcome));
      out.set_repeat(each.mark.repeat);
      if (each.mark.key) out.set_key_version(each.mark.key->key.key_version);
      out.set_detail(detail ? detail : detail_of(outcome));
      ++counts[outcome];
    }
    for (const auto& [outcome, count] : counts) resources().count_redeemed(outcome, count);
  }

 private:
  struct Redemption {
    const v1::Spend* spend;
    keys::Mark mark{};
    const char* detail = nullptr;  // set once it is refused
    Verdict verdict{};
    bool is_expiry_in_doubt = false;

    void refuse(RedeemOutcome outcome, const char* why) {
      mark.outcome = outcome;
      detail = why;
    }
  };

  void collect(std::size_t part, openssl::Sha256& sha) {
    const auto now = resources().now();
    for (std::size_t i = slicing().bounds[part]; i < slicing().bounds[part + 1]; ++i) {
      Redemption& each = redemptions_[i];
      const ByteView bytes = view_of(each.spend->token());
      std::optional<Token> token =
          bytes.size() > max_token_bytes ? std::nullopt : Token::decode(bytes);
      if (!token) each.refuse(RedeemOutcome::invalid, "it is not a token");
      if (!token || !find_key(*token, each)) continue;

      const TokenKey& key = each.mark.key->key;
      if (!each.mark.is_expired && now >= key.expire_time) {
        each.mark.is_expired = true;
        each.is_expiry_in_doubt = resources().passed_if_in_doubt().value_or(now) < key.expire_time;
      }
      each.mark.token = shortened(sha.add(token->message).finish());
      // With the token in it, the digest does not show which spends share a context.
      each.mark.spender = shortened(sha.add(each.mark.token)
                                        .add(view_of(each.spend->context()))
                                        .add(view_of(caller_))
                                        .finish());
      open_[part].add({key.suite, key.public_key, std::move(token->message),
                       std::move(token->signature), key.dst},
                      each.verdict);
    }
  }

  const token_list::Entry& newest() const { return *list_->versions(key_->spec.name).back(); }

  // Until the operator resumes after a restore, a newer list may yet be taken back.
  bool may_lack_versions() {
    std::call_once(standing_read_, [this] {
      const keys::Standings standings = resources().ledger.standings();
      const auto found = standings.find(newest().position);
      is_suspended_ = found != standings.end() && found->second == keys::Standing::suspended;
    });
    return is_suspended_;
  }

  bool find_key(const Token& token, Redemption& each) {
    if (token.key_name != key_->spec.name) {
      each.refuse(RedeemOutcome::unknown_key, "the token is of another key than the one named");
      return false;
    }
    each.mark.key = list_->find(token.key_name, token.key_version).get();
    if (!each.mark.key) {
      if (token.key_version > newest().key.key_version && may_lack_versions()) {
        each.refuse(RedeemOutcome::suspended, "a restore may have lost the token's key");
      } else {
        each.refuse(RedeemOutcome::unknown_key, "the key has no such version");
      }
      return false;
    }
    const KeyState state = token.key_version <= key_->versions.size()
                               ? key_->versions[token.key_version - 1].state
                               : KeyState::corrupt;
    each.mark.is_expired = state == KeyState::destroyed;
    if (state == KeyState::disabled)
      each.refuse(RedeemOutcome::suspended, "the token's key is disabled");
    if (state == KeyState::corrupt)
      each.refuse(RedeemOutcome::suspended, "the token's key is corrupt");
    return each.detail == nullptr;
  }

  Steps work(std::size_t part) final {
    if (!was_merged_) {
      openssl::Sha256 sha;
      collect(part, sha);
    }
    co_yield open_[part].judge(resources().verifier);
  }

  static void run_merged(std::span<Job* const> jobs) {
    openssl::Sha256 sha;
    std::vector<OpenItems*> calls;
    for (Job* each : jobs) {
      auto& job = static_cast<RedeemJob&>(*each);
      job.was_merged_ = true;
      job.collect(0, sha);
      calls.push_back(job.open_.data());
    }
    OpenItems::judge_merged(calls, static_cast<RedeemJob*>(jobs.front())->resources());
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      if (calls[i]->empty()) static_cast<RedeemJob*>(jobs[i])->skip_work();
    }
  }

  void add_to(Writes& writes) final {
    for (Redemption& each : redemptions_) {
      if (each.verdict.valid) {
        writes.marks.push_back(&each.mark);
      } else if (!each.detail) {
        each.refuse(RedeemOutcome::invalid, "the token's signature does not verify");
      }
    }
  }

  // As they were when the request arrived.
  keys::KeyRing::ListPtr list_;
  keys::KeyRing::KeyPtr key_;
  std::string caller_;
  std::vector<Redemption> redemptions_;
  std::vector<OpenItems> open_;  // for each part
  bool was_merged_ = false;
  std::size_t memory_ = 0;
  std::once_flag standing_read_;
  bool is_suspended_ = false;
};

class RedeemOne final : public RedeemJob {
 public:
  RedeemOne(const service::Request& request, const Resources& resources)
      : RedeemJob(resources), request_(request.bytes) {
    prepare(request, request_->key_name(), {&request_->spend()}, request_.memory());
  }

  std::string respond() override {
    v1::RedeemResponse response;
    write_all([&] { return response.mutable_redemption(); });
    return response.SerializeAsString();
  }

 private:
  service::Decoded<v1::RedeemRequest> request_;
};

class RedeemMany final : public RedeemJob {
 public:
  RedeemMany(const service::Request& request, const Resources& resources)
      : RedeemJob(resources),
        request_(within_item_limit(request.bytes, v1::BatchRedeemRequest::kSpendsFieldNumber)) {
    require_items(request_->spends_size());
    prepare(request, request_->key_name(),
            {request_->spends().pointer_begin(), request_->spends().pointer_end()},
            request_.memory());
  }

  std::string respond() override {
    v1::BatchRedeemResponse response;
    write_all([&] { return response.add_redemptions(); });
    return response.SerializeAsString();
  }

 private:
  service::Decoded<v1::BatchRedeemRequest> request_;
};

}  // namespace

JobPtr redeem_one(const service::Request& request, const Resources& resources) {
  return std::make_unique<RedeemOne>(request, resources);
}

JobPtr redeem_batch(const service::Request& request, const Resources& resources) {
  return std::make_unique<RedeemMany>(request, resources);
}

}  // namespace pairgate::services
