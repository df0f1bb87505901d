#include "toll_rules/signer_keys.hpp"

#include <fmt/ranges.h>

#include "toll_rules/fields.hpp"
#include "toll_store/periods.hpp"

namespace pairgate::toll::backend {
namespace {

constexpr std::chrono::seconds key_check_timeout{2};

bool means_no_key(const ServiceError& error) {
  const std::set<std::string_view> reasons{"KEY_NOT_FOUND", "KEY_LOST", "KEY_DESTROYED",
                                           "KEY_CORRUPT"};
  return reasons.contains(error.reason());
}

Refusal keys_missing() {
  return not_now("KEYS_MISSING",
                 "the toll has lost this period's keys, and issues no tokens for it until its "
                 "operator has restored them; nothing was charged");
}

std::string key_problem(const v1::Period& period, const std::vector<std::string>& keys) {
  return fmt::format(
      "pairgated lacks keys of the period {0}, so no tokens can be issued for it ({1}): run "
      "`pairgated restore` with a backup from after it was announced; if there is none, make it "
      "free with `pairgate-toll tariff lower {0}`, and a tariff whose zones cost 0 tokens",
      period.name(), fmt::join(keys, ", "));
}

}  // namespace

// The list of token keys needs no grant, but does not say whether a key's secret is there.
SignerKeys::Fault SignerKeys::fault_of(const std::string& name, const v1::ClassKey& announced,
                                       std::optional<TokenKeyList>& list) {
  const Client signer = signer_.with_timeout(key_check_timeout);
  const auto compare = [&](const Bytes& public_key) {
    return text_of(public_key) == announced.public_key() ? Fault::none : Fault::foreign;
  };
  try {
    if (may_read_keys_) {
      const KeyVersion first = signer.get_key(name).versions.front();
      if (first.state != KeyState::enabled && first.state != KeyState::disabled)
        return Fault::missing;
      const std::scoped_lock lock(mutex_);
      refused_.erase(name);
      return compare(first.public_key);
    }
  } catch (const ServiceError& error) {
    if (means_no_key(error)) return Fault::missing;
    if (error.reason() != "NOT_GRANTED") throw;
    may_read_keys_ = false;
  }
  if (!list) list = signer.token_keys();
  const auto listed = std::ranges::find_if(list->keys, [&](const TokenKey& each) {
    return each.key_name == name && each.key_version == 1;
  });
  const std::scoped_lock lock(mutex_);
  if (listed != list->keys.end())
    return refused_.contains(name) ? Fault::missing : compare(listed->public_key);
  refused_.erase(name);  // so that its return to the list ends the problem
  return Fault::missing;
}

void SignerKeys::check(Store& store, const Schedule& schedule, Seconds now) {
  std::optional<TokenKeyList> list;
  std::set<std::string> foreign;
  std::vector<std::string> problems;
  for (std::uint32_t number = 1; number <= schedule.period_count(); ++number) {
    const v1::Period& period = *schedule.find(number);
    if (period.end_time() <= now) continue;
    std::vector<std::string> lacking;
    for (int i = 0; i < period.keys_size(); ++i) {
      const std::string name =
          store.read([&](Snapshot db) { return class_terms(db, number, i).key_name; });
      const Fault fault = fault_of(name, period.keys(i), list);
      if (fault == Fault::foreign) foreign.insert(name);
      if (fault != Fault::none)
        lacking.push_back(name + (fault == Fault::foreign ? " is another key" : " is missing"));
    }
    if (!lacking.empty() && most_tokens(period.tariff()) != 0)
      problems.push_back(key_problem(period, lacking));
  }
  const std::scoped_lock lock(mutex_);
  foreign_ = std::move(foreign);
  problems_ = std::move(problems);
}

std::vector<std::string> SignerKeys::problems() {
  const std::scoped_lock lock(mutex_);
  return problems_;
}

std::vector<Bytes> SignerKeys::sign_blinded(const std::string& name, ByteView request_id,
                                            std::span<const Bytes> blinded) {
  if (const std::scoped_lock lock(mutex_); foreign_.contains(name)) throw keys_missing();
  try {
    std::vector<Bytes> signatures = signer_.sign_blinded(name, 1, request_id, blinded);
    const std::scoped_lock lock(mutex_);
    refused_.erase(name);
    return signatures;
  } catch (const ServiceError& error) {
    if (!means_no_key(error)) throw;
    const std::scoped_lock lock(mutex_);
    refused_.insert(name);
    throw keys_missing();
  }
}

}  // namespace pairgate::toll::backend
