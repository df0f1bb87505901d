#pragma once

#include <cstddef>
#include <exception>
#include <optional>
#include <span>
#include <vector>

#include "bls/step_verifier.hpp"
#include "services/allowance.hpp"
#include "services/services.hpp"
#include "services/version_search.hpp"

namespace pairgate::services {

// Items that have no verdict yet. They are judged in passes, each of them one batch. An item needs
// a further pass to try an older version of its key, or if a merged batch left it under suspicion.
//
// Each pass is a fresh chance of under 2^-60 for a forgery. So that the chances do not add up, an
// item that passes at any but its first must pass once more, with new weights.
class OpenItems {
 public:
  // What an item that names a key needs, to go on to the next version.
  struct ByName {
    VersionSearch search;
    Allowance* allowance;
    std::size_t charge;         // for each pass
    std::exception_ptr* doubt;  // takes the reason, if the item cannot be judged
  };

  void add(VerifyItem item, Verdict& verdict, const std::optional<ByName>& by_name = {});
  bool empty() const { return items_.empty(); }

  // Until every item has its verdict.
  Steps judge(const bls::StepVerifier& verifier);
  // Judges the items of several calls together, as far as it can in about one slice. What bad
  // signatures or older versions would add to that is left for each call's own turn.
  static void judge_merged(std::span<OpenItems* const> calls, const Resources& resources);

 private:
  struct Place {
    Verdict* verdict;
    std::optional<ByName> by_name;
    OpenItems* home;  // where it waits between merged passes
    bool is_first_pass = true;
    bool has_passed = false;  // a later pass, under its present key
  };

  Steps pass(const bls::StepVerifier& verifier, Effort& effort);
  void keep(Place place, VerifyItem item);
  void try_next_version(Place place, VerifyItem item);

  std::vector<Place> places_;
  std::vector<VerifyItem> items_;
};

}  // namespace pairgate::services
