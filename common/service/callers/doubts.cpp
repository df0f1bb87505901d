// The part of Registry that deals with held credentials and corrupt callers.
#include <algorithm>
#include <ctime>
#include <exception>

#include "base/numbers.hpp"
#include "callers/grants.hpp"
#include "callers/registry.hpp"
#include "refusal/refusal.hpp"

namespace pairgate::callers {
namespace {

constexpr std::size_t max_names_logged = 20;
constexpr const char* administrator_remedy = "run `pairgated reset-admin`";

Refusal corrupt_caller(Refusal::Code code, const std::string& name) {
  const std::string remedy =
      name == administrator_name
          ? administrator_remedy
          : "an administrator must run `pairgate caller create " + name + "` again, or delete it";
  return {code,
          "CALLER_CORRUPT",
          "the record of the caller \"" + name + "\" is damaged or was altered: " + remedy,
          {{"caller", name}}};
}

// Whether it has a later certificate from the server's CA, as after a reset-admin at another
// replica. The toll keeps no certified_key, and gives the administrator nothing else.
bool has_later_than(const Caller& caller, const Credential& own) {
  return std::ranges::any_of(caller.credentials, [&](const Credential& each) {
    return each.expire_time > own.expire_time &&
           (each.certified_key != Digest{} || caller.credentials.size() == 1);
  });
}

}  // namespace

void Registry::refuse_if_doubted(Credential::Kind kind, const Digest& digest) const {
  const std::shared_lock lock(mutex_);
  const auto [caller, credential] = index_.find(kind, digest);
  if (!caller) return;
  if (!caller->is_sound()) throw corrupt_caller(Refusal::Code::permission_denied, caller->name);
  if (!credential->is_held) return;
  throw Refusal(Refusal::Code::permission_denied, "CREDENTIAL_HELD",
                "this credential is held, as the server's database has gone back in time and it "
                "may have been revoked since: an administrator releases it with `" +
                    std::string(store_.callers_command()) + " confirm " + caller->name + '`',
                {{"caller", caller->name}});
}

Registry::CallerPtr Registry::get_sound(std::string_view name) const {
  CallerPtr caller = get(name);
  if (!caller->is_sound()) throw corrupt_caller(Refusal::Code::failed_precondition, caller->name);
  return caller;
}

std::size_t Registry::held_credentials() const {
  const std::shared_lock lock(mutex_);
  return index_.held;
}

std::size_t Registry::corrupt_callers() const {
  const std::shared_lock lock(mutex_);
  return index_.corrupt.size();
}

std::vector<Registry::Problem> Registry::problems() const {
  const std::shared_lock lock(mutex_);
  const std::string command(store_.callers_command());
  std::vector<Problem> found;
  if (index_.held != 0) {
    found.push_back(
        {counted(index_.held, "credential") +
             " held, in case of revocations that the database has lost: check `" + command +
             " list`, then run `" + command +
             " confirm NAME...|--all` (if admin.toml is missing or refused, run reset-admin first)",
         "the database went back in time, or its record of changes was altered"});
  }
  if (index_.corrupt.empty()) return found;
  std::string names = "these are not as the server wrote them:";
  for (std::size_t count = 0; const std::string& name : index_.corrupt) {
    if (++count > max_names_logged) break;
    names += ' ' + name;
  }
  found.push_back({counted(index_.corrupt.size(), "corrupt caller") + ": " +
                       (index_.corrupt.contains(std::string(administrator_name))
                            ? administrator_remedy
                            : "find each in `" + command + " list`, then run `" + command +
                                  " delete NAME`, or create it again"),
                   names});
  return found;
}

std::size_t Registry::confirm(std::span<const std::string> names) {
  const std::scoped_lock changing(changing_);
  std::set<CallerPtr> named;
  for (const std::string& name : names) named.insert(get_sound(name));
  return release(named);
}

std::size_t Registry::confirm_all() {
  const std::scoped_lock changing(changing_);
  std::set<CallerPtr> all;
  for (const auto& [name, caller] : index_.by_name) {
    if (caller->is_sound()) all.insert(caller);
  }
  return release(all);
}

std::size_t Registry::release(const std::set<CallerPtr>& callers) {
  // Once the doubt is over, nothing would put it back.
  if (is_administrator_unsaved_) {
    store_.put_caller(*get(administrator_name));
    is_administrator_unsaved_ = false;
  }
  std::vector<Caller> released;
  for (const CallerPtr& caller : callers) {
    if (caller->is_in_doubt()) released.emplace_back(*caller).set_doubt(false);
  }
  if (released.empty()) return 0;
  store_.release_callers(released);
  for (Caller& caller : released) {
    const auto saved = std::make_shared<const Caller>(std::move(caller));
    const std::scoped_lock lock(mutex_);
    index_.put(saved);
  }
  return released.size();
}

// Null if the administrator is to stay as it is. Without a doubt, a credential that the store lacks
// was taken away on purpose.
Registry::CallerPtr Registry::reinstated(const Index& index) const {
  if (!own_) return nullptr;
  const auto found = index.by_name.find(administrator_name);
  const Caller* const stored = found == index.by_name.end() ? nullptr : found->second.get();
  const bool is_untagged = stored != nullptr && stored->record == Caller::Record::untagged;
  const auto is_doubted = [](const auto& entry) { return entry.second->is_in_doubt(); };
  if (stored ? !is_untagged && !stored->is_in_doubt()
             : std::ranges::none_of(index.by_name, is_doubted))
    return nullptr;
  std::optional<Credential> own = own_();
  if (!own) return nullptr;

  own->create_time = std::time(nullptr);
  Caller after{std::string(administrator_name), {everything()}, 0, {}, own->create_time};
  if (stored && !is_untagged) after = *stored;
  const auto kept = std::ranges::find(after.credentials, own->digest, &Credential::digest);
  if (kept != after.credentials.end()) {
    if (!kept->is_held) return nullptr;
    kept->is_held = after.grants_in_doubt = false;
    return std::make_shared<const Caller>(std::move(after));
  }

  if (is_untagged ? std::ranges::count(stored->credentials, own->digest, &Credential::digest) == 0
                  : has_later_than(after, *own) || index.by_credential.contains(own->digest))
    return nullptr;
  if (store_.was_revoked(own->digest)) return nullptr;
  // It is from a reset-admin, which revoked the administrator's other credentials.
  return std::make_shared<const Caller>(
      Caller{after.name, {everything()}, 0, {*own}, after.create_time});
}

void Registry::save_administrator() try {
  if (!is_administrator_unsaved_) return;
  store_.put_caller(*get(administrator_name));
  is_administrator_unsaved_ = false;
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): it is tried again each second
}

void Registry::reinstate_administrator() try {
  const std::unique_lock changing(changing_, std::try_to_lock);
  if (!changing) return;
  if (index_.corrupt.contains(std::string(administrator_name))) {
    if (const CallerPtr administrator = reinstated(index_)) {
      const std::scoped_lock lock(mutex_);
      index_.put(administrator);
      is_administrator_unsaved_ = true;
    }
  }
  save_administrator();
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): it stays a problem until then
}

}  // namespace pairgate::callers
