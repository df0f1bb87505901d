#include "callers/registry.hpp"

#include <algorithm>
#include <ctime>
#include <utility>

#include "base/hex.hpp"
#include "callers/grants.hpp"
#include "refusal/refusal.hpp"

namespace pairgate::callers {
namespace {

using Code = Refusal::Code;

constexpr std::size_t max_name_bytes = 64;
constexpr std::size_t max_credentials = 16;
constexpr std::size_t id_bytes = 8;

void check_name(std::string_view name) {
  constexpr std::string_view allowed =
      "._-@ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
  constexpr std::string_view punctuation = allowed.substr(0, 4);
  if (name.empty() || name.size() > max_name_bytes || name.find_first_of(punctuation) == 0 ||
      name.find_first_not_of(allowed) != std::string_view::npos) {
    throw Refusal::invalid_field(
        "a caller's name is 1 to 64 letters, digits and . _ - @, starting with a letter or digit");
  }
}

bool is_current(const Credential& credential) {
  return credential.expire_time == 0 || std::time(nullptr) < credential.expire_time;
}

bool is_administrator(const Caller& caller) {
  return allows(caller, manage_callers) &&
         std::any_of(caller.credentials.begin(), caller.credentials.end(), is_current);
}

const Credential& credential_of(const Caller& caller, const Digest& digest) {
  return *std::find_if(caller.credentials.begin(), caller.credentials.end(),
                       [&](const Credential& each) { return each.digest == digest; });
}

}  // namespace

std::string credential_id(const Digest& digest) { return to_hex(ByteView(digest).first(id_bytes)); }

Registry::Registry(CallerStore& store, std::vector<std::string> operations)
    : store_(store), operations_(std::move(operations)) {}

void Registry::load() {
  const std::scoped_lock changing(changing_);
  decltype(by_name_) names;
  decltype(by_credential_) credentials;
  for (Caller& stored : store_.load_callers()) {
    const auto caller = std::make_shared<const Caller>(std::move(stored));
    names[caller->name] = caller;
    for (const Credential& each : caller->credentials) credentials[each.digest] = caller;
  }
  const std::scoped_lock lock(mutex_);
  by_name_.swap(names);
  by_credential_.swap(credentials);
}

// The lookup's timing depends only on a digest, which tells nothing of the key behind it.
Registry::CallerPtr Registry::identify(Credential::Kind kind, const Digest& digest) const {
  const std::shared_lock lock(mutex_);
  const auto found = by_credential_.find(digest);
  if (found == by_credential_.end()) return nullptr;
  // The kind matters: a certificate is public, and must not pass as an API key.
  const Credential& credential = credential_of(*found->second, digest);
  return credential.kind == kind && is_current(credential) ? found->second : nullptr;
}

Registry::CallerPtr Registry::get(std::string_view name) const {
  check_name(name);
  const std::shared_lock lock(mutex_);
  if (const auto found = by_name_.find(name); found != by_name_.end()) return found->second;
  throw Refusal(Code::not_found, "CALLER_NOT_FOUND",
                "there is no caller named \"" + std::string(name) + '"');
}

std::vector<Registry::CallerPtr> Registry::list(std::string_view after, std::size_t limit) const {
  const std::shared_lock lock(mutex_);
  std::vector<CallerPtr> page;
  for (auto at = by_name_.upper_bound(after); at != by_name_.end() && page.size() < limit; ++at)
    page.push_back(at->second);
  return page;
}

Registry::CallerPtr Registry::create(const std::string& name, const std::vector<Grant>& grants,
                                     std::uint32_t rate_limit, std::uint32_t token_quota) {
  check_name(name);
  check_grants(grants, operations_);
  const std::scoped_lock changing(changing_);
  const auto found = by_name_.find(name);
  if (found == by_name_.end())
    return save({name, grants, rate_limit, {}, std::time(nullptr), token_quota});
  if (found->second->grants == grants && found->second->rate_limit == rate_limit &&
      found->second->token_quota == token_quota)
    return found->second;
  throw Refusal(Code::already_exists, "CALLER_EXISTS",
                "the caller \"" + name + "\" exists, with other grants or limits");
}

Registry::CallerPtr Registry::update(std::string_view name,
                                     const std::optional<std::vector<Grant>>& grants,
                                     std::optional<std::uint32_t> rate_limit,
                                     std::optional<std::uint32_t> token_quota) {
  if (grants) check_grants(*grants, operations_);
  const std::scoped_lock changing(changing_);
  const CallerPtr before = get(name);
  Caller after = *before;
  after.grants = grants.value_or(after.grants);
  after.rate_limit = rate_limit.value_or(after.rate_limit);
  after.token_quota = token_quota.value_or(after.token_quota);
  keep_an_administrator(*before, after);
  return save(std::move(after));
}

void Registry::remove(std::string_view name) {
  const std::scoped_lock changing(changing_);
  const CallerPtr before = get(name);
  keep_an_administrator(*before, {});
  store_.delete_caller(before->name);
  const std::scoped_lock lock(mutex_);
  forget(before->name);
}

Credential Registry::add_credential(std::string_view name, Credential credential) {
  const std::scoped_lock changing(changing_);
  Caller caller = *get(name);
  if (const auto owner = by_credential_.find(credential.digest); owner != by_credential_.end()) {
    const Credential& held = credential_of(*owner->second, credential.digest);
    if (owner->second->name == name && held.kind == credential.kind) return held;
    throw Refusal(Code::already_exists, "CREDENTIAL_IN_USE",
                  "the caller \"" + owner->second->name + "\" already has this credential");
  }

  std::erase_if(caller.credentials, [&](const Credential& old) {
    return old.certified_key != Digest{} && old.certified_key == credential.certified_key;
  });
  if (caller.credentials.size() >= max_credentials) {
    throw Refusal(Code::failed_precondition, "TOO_MANY_CREDENTIALS",
                  "a caller has at most 16 credentials; revoke one first");
  }
  credential.create_time = std::time(nullptr);
  caller.credentials.push_back(credential);
  save(std::move(caller));
  return credential;
}

Registry::CallerPtr Registry::revoke_credential(std::string_view name, std::string_view id) {
  const std::scoped_lock changing(changing_);
  const CallerPtr before = get(name);
  Caller after = *before;
  const auto has_id = [&](const Credential& each) { return credential_id(each.digest) == id; };
  if (std::erase_if(after.credentials, has_id) == 0) {
    throw Refusal(Code::not_found, "CREDENTIAL_NOT_FOUND",
                  "the caller \"" + before->name + "\" has no credential with this id");
  }
  keep_an_administrator(*before, after);
  return save(std::move(after));
}

void Registry::reset_administrator(const std::string& name, Credential credential) {
  check_name(name);
  credential.create_time = std::time(nullptr);
  const std::scoped_lock changing(changing_);
  save({name, {everything()}, 0, {credential}, credential.create_time});
}

void Registry::keep_an_administrator(const Caller& before, const Caller& after) const {
  if (!is_administrator(before) || is_administrator(after)) return;
  for (const auto& [name, other] : by_name_) {
    if (name != before.name && is_administrator(*other)) return;
  }
  throw Refusal(Code::failed_precondition, "LAST_ADMINISTRATOR",
                "nobody would be left to manage callers; give another caller callers.manage and a "
                "credential first");
}

Registry::CallerPtr Registry::save(Caller caller) {
  store_.put_caller(caller);
  auto saved = std::make_shared<const Caller>(std::move(caller));
  const std::scoped_lock lock(mutex_);
  forget(saved->name);
  by_name_[saved->name] = saved;
  for (const Credential& each : saved->credentials) by_credential_[each.digest] = saved;
  return saved;
}

void Registry::forget(const std::string& name) {
  const auto found = by_name_.find(name);
  if (found == by_name_.end()) return;
  for (const Credential& each : found->second->credentials) by_credential_.erase(each.digest);
  by_name_.erase(found);
}

}  // namespace pairgate::callers
