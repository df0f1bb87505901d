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
  if (!is_caller_name(name)) {
    throw Refusal::invalid_field(
        "a caller's name is 1 to 64 letters, digits and . _ - @, starting with a letter or digit");
  }
}

bool is_current(const Credential& credential) {
  return credential.expire_time == 0 || std::time(nullptr) < credential.expire_time;
}

bool is_administrator(const Caller& caller) {
  return caller.is_sound() && allows(caller, manage_callers) &&
         std::any_of(caller.credentials.begin(), caller.credentials.end(),
                     [](const Credential& each) { return is_current(each) && !each.is_held; });
}

const Credential& credential_of(const Caller& caller, const Digest& digest) {
  return *std::find_if(caller.credentials.begin(), caller.credentials.end(),
                       [&](const Credential& each) { return each.digest == digest; });
}

}  // namespace

bool is_caller_name(std::string_view name) {
  constexpr std::string_view allowed =
      "._-@ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
  constexpr std::string_view punctuation = allowed.substr(0, 4);
  return !name.empty() && name.size() <= max_name_bytes && name.find_first_of(punctuation) != 0 &&
         name.find_first_not_of(allowed) == std::string_view::npos;
}

std::string credential_id(const Digest& digest) { return to_hex(ByteView(digest).first(id_bytes)); }

Registry::Registry(CallerStore& store, std::vector<std::string> operations)
    : store_(store), operations_(std::move(operations)) {}

void Registry::Index::put(const CallerPtr& caller) {
  forget(caller->name);
  by_name[caller->name] = caller;
  if (!caller->is_sound()) corrupt.insert(caller->name);
  for (const Credential& each : caller->credentials) {
    // A forged record must not take a credential from its owner.
    CallerPtr& owner = by_credential[each.digest];
    if (!owner || caller->is_sound()) owner = caller;
    held += each.is_held ? 1 : 0;
  }
}

void Registry::Index::forget(const std::string& name) {
  const auto found = by_name.find(name);
  if (found == by_name.end()) return;
  for (const Credential& each : found->second->credentials) {
    const auto owner = by_credential.find(each.digest);
    if (owner != by_credential.end() && owner->second == found->second) by_credential.erase(owner);
    held -= each.is_held ? 1 : 0;
  }
  corrupt.erase(name);
  by_name.erase(found);
}

// The lookup's timing depends only on a digest, which tells nothing of the key behind it.
std::pair<Registry::CallerPtr, const Credential*> Registry::Index::find(
    Credential::Kind kind, const Digest& digest) const {
  const auto found = by_credential.find(digest);
  if (found == by_credential.end()) return {};
  // The kind matters: a certificate is public, and must not pass as an API key.
  const Credential& credential = credential_of(*found->second, digest);
  if (credential.kind != kind || !is_current(credential)) return {};
  return {found->second, &credential};
}

void Registry::load() {
  const std::scoped_lock changing(changing_);
  Index loaded;
  for (Caller& stored : store_.load_callers())
    loaded.put(std::make_shared<const Caller>(std::move(stored)));
  const CallerPtr administrator = reinstated(loaded);
  if (administrator) loaded.put(administrator);
  {
    const std::scoped_lock lock(mutex_);
    std::swap(index_, loaded);
  }
  is_administrator_unsaved_ = administrator != nullptr;
  save_administrator();
}

Registry::CallerPtr Registry::identify(Credential::Kind kind, const Digest& digest) const {
  const std::shared_lock lock(mutex_);
  auto [caller, credential] = index_.find(kind, digest);
  return caller && caller->is_sound() && !credential->is_held ? std::move(caller) : nullptr;
}

Registry::CallerPtr Registry::get(std::string_view name) const {
  check_name(name);
  const std::shared_lock lock(mutex_);
  if (const auto found = index_.by_name.find(name); found != index_.by_name.end())
    return found->second;
  throw Refusal(Code::not_found, "CALLER_NOT_FOUND",
                "there is no caller named \"" + std::string(name) + '"');
}

std::vector<Registry::CallerPtr> Registry::list(std::string_view after, std::size_t limit) const {
  const std::shared_lock lock(mutex_);
  std::vector<CallerPtr> page;
  for (auto at = index_.by_name.upper_bound(after);
       at != index_.by_name.end() && page.size() < limit; ++at)
    page.push_back(at->second);
  return page;
}

Registry::CallerPtr Registry::create(const std::string& name, const std::vector<Grant>& grants,
                                     std::uint32_t rate_limit, std::uint32_t token_quota) {
  check_name(name);
  check_grants(grants, operations_);
  const std::scoped_lock changing(changing_);
  const auto found = index_.by_name.find(name);
  if (found == index_.by_name.end() || !found->second->is_sound())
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
  const CallerPtr before = get_sound(name);
  Caller after = *before;
  after.grants = grants.value_or(after.grants);
  if (grants) after.grants_in_doubt = false;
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
  index_.forget(before->name);
}

Credential Registry::add_credential(std::string_view name, Credential credential) {
  const std::scoped_lock changing(changing_);
  Caller caller = *get_sound(name);
  if (const auto owner = index_.by_credential.find(credential.digest);
      owner != index_.by_credential.end()) {
    const Credential& known = credential_of(*owner->second, credential.digest);
    if (owner->second->name == name && known.kind == credential.kind) return known;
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
  const CallerPtr before = get_sound(name);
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
  for (const auto& [name, other] : index_.by_name) {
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
  index_.put(saved);
  return saved;
}

}  // namespace pairgate::callers
