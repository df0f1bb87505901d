#include "restore_report.hpp"

#include <fmt/format.h>

#include <vector>

#include "base/files.hpp"
#include "base/numbers.hpp"

namespace pairgate::server {
namespace {

std::string some_of(std::vector<std::string> items) {
  constexpr std::size_t most = 20;
  if (const std::size_t count = items.size(); count > most) {
    items.resize(most);
    items.push_back(fmt::format("and {} more", count - most));
  }
  return fmt::format("{}", fmt::join(items, ", "));
}

// A line, unless there are none.
std::string naming_versions(const char* start, const std::vector<keys::KeyRing::Fault>& versions,
                            const char* advice) {
  if (versions.empty()) return "";
  std::vector<std::string> items;
  items.reserve(versions.size());
  for (const auto& [name, number] : versions)
    items.push_back(fmt::format("version {} of \"{}\"", number, name));
  return fmt::format("{}: {}. {}\n", start, some_of(std::move(items)), advice);
}

std::string advice_after_setback(const store::Merged& merged) {
  std::string text =
      "Every credential but that of the administrator at this machine is held, since it may have "
      "been revoked. Check `pairgate caller list`, revoke again what you had revoked, and then run "
      "`pairgate caller confirm NAME...` or `--all`. If admin.toml is missing or refused, run "
      "reset-admin.\n";
  if (!merged.doubtful_callers.empty()) {
    text += "These callers differed in the two, and have only what both allow: " +
            some_of(merged.doubtful_callers) + ".\n";
  }
  return text + advice_on_suspension(merged.suspended) +
         "If there is a newer backup or copy, restore that too: they merge. A key or version that "
         "was made by hand and is in neither is gone, and a new one would take its name or number. "
         "Disable or destroy again what you had since." +
         (merged.suspended == 0 ? " Until `caller confirm` or `token resume`, no key is rotated.\n"
                                : "\n");
}

}  // namespace

std::string described(const store::Tally& tally) {
  return counted(tally.keys, "key") + " and " + counted(tally.callers, "caller");
}

std::string gains_of(const store::Merged& merged) {
  const keys::KeyChanges& changes = merged.keys.changes;
  std::size_t destroyed = 0;
  for (const keys::KeyRecord& key : changes.destroyed) destroyed += key.versions.size();
  std::vector<std::string> gains;
  const auto note = [&](const char* verb, std::uint64_t count, const char* noun) {
    if (count != 0) gains.push_back(verb + counted(count, noun));
  };
  note("added ", changes.added, "key version");
  note("mended ", changes.mended, "key version");
  note("disabled ", changes.disabled, "key version");
  note("destroyed ", destroyed, "key version");
  note("dropped ", changes.dropped, "damaged key record");
  note("listed ", changes.entries, "token key version");
  note("closed ", merged.ledger.closed, "token key version");
  note("added ", merged.ledger.spends, "spend");
  note("added ", merged.ledger.issuances, "issuance");
  if (gains.empty()) return "added no key, spend or issuance";
  return fmt::format("{}", fmt::join(gains, ", "));
}

std::string advice_on_suspension(std::size_t count) {
  if (count == 0) return "";
  return "Redemption is suspended under " + counted(count, "token key version") +
         ", since tokens whose spends were lost could be spent again. If a holder has a newer list "
         "of token keys, give it to `pairgate token take-back` before you add any. Then accept the "
         "risk with `pairgate token resume --all --yes`.\n";
}

std::string report_on(const store::Restored& restored) {
  const store::Merged& merged = restored.merged;
  std::string text = merged.setback ? "The database was not whole (" + *merged.setback +
                                          "). The merge " + gains_of(merged) + ".\n"
                                    : "The database was whole, and had all that the backup has, so "
                                      "this suspends and holds nothing.\n";
  if (!restored.kept.empty())
    text += "What it replaced is kept as " + quoted(restored.kept) + ".\n";
  if (merged.was_locked) {
    text +=
        "Its keys are sealed under another wrapping key. To get back those that the backup "
        "lacks, restore that file with --from-key-file or --from-passphrase-file.\n";
  }
  text += naming_versions("Corrupt in both", merged.keys.corrupt,
                          "Restore another backup, or run `pairgate key destroy`.");
  text += naming_versions("Lost, as neither has the secret", merged.keys.lost,
                          "Their tokens can be redeemed, but none can be issued.");
  text += naming_versions("Missing from the list of token keys", merged.keys.unlisted,
                          "Give a holder's list to `pairgate token take-back`.");
  if (!restored.unerased.empty()) {
    text += "Old copies of the destroyed secrets may be left (" + restored.unerased +
            "): run `pairgate key destroy` for them again.\n";
  }
  return merged.setback ? text + advice_after_setback(merged) : text;
}

}  // namespace pairgate::server
