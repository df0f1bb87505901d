// IssueTokens. The messages are signed first, so that a bad one costs nothing. No signature leaves
// before its charge is on disk.
#include <mutex>

#include "base/packing.hpp"
#include "blind/blind.hpp"
#include "pairgate/v1/tokens.pb.h"
#include "service/auditing.hpp"
#include "services/batch_size.hpp"
#include "services/fields.hpp"
#include "services/ledger_job.hpp"
#include "services/weights.hpp"

namespace pairgate::services {
namespace {

using Code = Refusal::Code;
using Result = keys::Charge::Result;

// In slice_by_cost's unit.
constexpr std::size_t bls_cost = 2;
constexpr std::size_t rsa_cost = 32;
// So many make a step, divided by the suite's weight.
constexpr std::size_t bls_in_a_step = 256;
constexpr std::size_t rsa_in_a_step = 8;
// A signature in its vector and in the response, beyond twice its length.
constexpr std::size_t signature_overhead = 64;
constexpr std::size_t longest_signature = 512;
// A window that starts sooner than this is worth waiting for.
constexpr std::chrono::minutes longest_wait{5};

class IssueJob final : public LedgerJob {
 public:
  IssueJob(const service::Request& request, const Resources& resources)
      : LedgerJob(resources),
        request_(within_item_limit(request.bytes,
                                   v1::IssueTokensRequest::kBlindedMessagesFieldNumber,
                                   token_list::max_issue_count)),
        use_(request.audit_event()) {
    const auto list = list_with(request, resources, request_->key_name());
    require_items(request_->blinded_messages_size());
    if (request_->request_id().empty()) throw Refusal::invalid_field("request_id is required");
    keys::check_request_id(request_->request_id());
    if (request_->key_version() == 0) throw Refusal::invalid_field("key_version is required");
    charge_.key = list->find(request_->key_name(), request_->key_version());
    if (!charge_.key) throw Refusal(Code::not_found, "KEY_NOT_FOUND", subject() + " is not listed");

    for (const std::string& message : request_->blinded_messages())
      messages_.push_back(view_of(message));
    signatures_.resize(messages_.size());
    suite_ = required_suite(key().suite);
    const std::size_t cost = suite_ == Suite::rsa ? rsa_cost : weight_of(suite_) * bls_cost;
    cut_by(std::vector(messages_.size(), cost));
    refusals_.resize(slicing().parts());

    charge_.caller = request.caller->name;
    charge_.request_id = bytes_of(request_->request_id());
    charge_.count = messages_.size();
    charge_.quota = request.caller->token_quota != 0 ? request.caller->token_quota : key().quota;
    use_.key = key().key_name;
    use_.key_version = key().key_version;
    use_.items = messages_.size();
  }

  Plan plan() const override {
    const std::size_t each =
        2 * std::min(messages_[0].size(), longest_signature) + signature_overhead;
    return committing(plan_for(request_.memory() + messages_.size() * each,
                               weight_of(suite_) * messages_.size()));
  }

  std::string respond() override {
    if (!refusal_) refusal_ = refusal_from([this] { check_result(); });
    if (!refusal_ && charge_.result == Result::charged)
      resources().count_issued(static_cast<double>(charge_.count));
    if (!refusal_ && charge_.result == Result::repeat) use_.detail = "repeat";
    service::record_use(resources().audit, use_, refusal_);

    v1::IssueTokensResponse response;
    for (const Bytes& signature : signatures_) response.add_blind_signatures(text_of(signature));
    response.set_key_version(key().key_version);
    response.set_repeat(charge_.result == Result::repeat);
    return response.SerializeAsString();
  }

 private:
  const TokenKey& key() const { return charge_.key->key; }

  std::string subject() const {
    return "version " + std::to_string(request_->key_version()) + " of key \"" +
           request_->key_name() + '"';
  }

  template <class Action>
  static std::exception_ptr refusal_from(Action action) {
    try {
      action();
      return nullptr;
    } catch (const Refusal&) {
      return std::current_exception();
    }
  }

  void open() {
    now_ = resources().now();
    if (now_ >= key().expire_time) {
      // A wallet would give up a request that may have been charged.
      if (resources().passed_if_in_doubt().value_or(now_) < key().expire_time)
        throw keys::clock_in_doubt("it cannot tell whether " + subject() + " has expired");
      throw expired();
    }
    const auto held = resources().keys.usable(key().key_name, key().key_version, KeyPurpose::token);
    if (held->versions[key().key_version - 1].public_key != key().public_key) throw reloading();
    charge_.is_in_window = now_ >= key().start_time && now_ < key().end_time;

    openssl::Sha256 sha;
    Bytes field;
    put_field(field, charge_.key->encoding);
    sha.add(field);
    for (const ByteView message : messages_) {
      field.clear();
      put_number(field, message.size(), 8);
      sha.add(field).add(message);
    }
    charge_.digest = sha.finish();

    // A caller who is past a limit must not get much work for nothing.
    if (slicing().queue == service::Queue::quick) return;
    resources().ledger.preview(charge_);
    check_result();
  }

  Steps work(std::size_t part) override {
    std::call_once(opened_, [this] { refusal_ = refusal_from([this] { open(); }); });
    const std::size_t most =
        suite_ == Suite::rsa ? rsa_in_a_step : bls_in_a_step / weight_of(suite_);
    const std::size_t end = slicing().bounds[part + 1];
    for (std::size_t begin = slicing().bounds[part]; !refusal_ && !refusals_[part] && begin < end;
         begin += most) {
      if (begin > slicing().bounds[part]) co_yield Steps::pause;
      refusals_[part] = refusal_from([&] { sign(begin, std::min(most, end - begin)); });
    }
  }

  void sign(std::size_t begin, std::size_t count) {
    const auto part = std::span(messages_).subspan(begin, count);
    try {
      resources().keys.use(key().key_name, key().key_version, KeyPurpose::token,
                           [&](ByteView secret) {
                             std::vector<Bytes> made = blind::scheme(suite_).sign(secret, part);
                             for (std::size_t i = 0; i < part.size(); ++i)
                               signatures_[begin + i] = std::move(made.at(i));
                           });
    } catch (const blind::BadValue& fault) {
      const std::string index = std::to_string(begin + fault.index());
      throw Refusal(Code::invalid_argument, "BAD_BLINDED_MESSAGE",
                    "the blinded message at index " + index + ' ' + fault.what(),
                    {{"index", index}});
    }
  }

  void add_to(Writes& writes) override {
    for (const std::exception_ptr& each : refusals_) {
      if (!refusal_) refusal_ = each;
    }
    if (!refusal_) writes.charges.push_back(&charge_);
  }

  void check_result() const {
    switch (charge_.result) {
      case Result::charged:
      case Result::repeat:
        return;
      case Result::id_reused:
        throw Refusal(Code::already_exists, "REQUEST_ID_REUSED",
                      "this request_id was charged for another key or other messages");
      case Result::closed:
        throw expired();
      case Result::not_issuing:
        throw not_issuing();
      case Result::over_quota:
        throw over("QUOTA_EXCEEDED", "this caller's quota of " + std::to_string(charge_.quota));
      case Result::over_cap:
        throw over("CAP_REACHED", "the cap of " + std::to_string(key().cap));
      case Result::stale:
        break;
    }
    throw reloading();
  }

  Refusal expired() const {
    return {Code::failed_precondition, "KEY_EXPIRED", subject() + " has expired"};
  }

  static Refusal reloading() {
    return {Code::unavailable,
            "STORAGE_FAILED",
            "the server is reloading its database, so nothing was charged: repeat the call",
            {},
            std::chrono::milliseconds(250)};
  }

  Refusal not_issuing() const {
    const auto wait = key().start_time - now_;
    const bool is_early = wait.count() > 0;
    return {Code::failed_precondition,
            "NOT_ISSUING",
            subject() + (is_early ? " does not issue yet" : " no longer issues") +
                ", by the server's clock",
            {},
            is_early && wait <= longest_wait ? wait : std::chrono::seconds()};
  }

  Refusal over(const char* reason, const std::string& limit) const {
    const std::string remaining = std::to_string(charge_.remaining);
    return {Code::resource_exhausted,
            reason,
            limit + " tokens under " + subject() + " leaves " + remaining +
                ", and the request is for " + std::to_string(charge_.count),
            {{"remaining", remaining}}};
  }

  service::Decoded<v1::IssueTokensRequest> request_;
  telemetry::AuditEvent use_;
  keys::Charge charge_;
  Suite suite_ = Suite::g1_basic;
  std::vector<ByteView> messages_;
  std::vector<Bytes> signatures_;
  std::once_flag opened_;
  std::chrono::sys_seconds now_;
  std::exception_ptr refusal_;
  std::vector<std::exception_ptr> refusals_;  // for each part
};

}  // namespace

JobPtr issue_tokens(const service::Request& request, const Resources& resources) {
  return std::make_unique<IssueJob>(request, resources);
}

}  // namespace pairgate::services
