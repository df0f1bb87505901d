// Dealing a list of items into lanes.
#pragma once

#include <algorithm>
#include <span>

#include "field/stored.hpp"
#include "kernels/residue_system.hpp"

namespace pairgate::engines {

// Eight lanes take about as long as three single items, or as seven pairings in residues, so fewer
// are left to the kernel for single items.
inline constexpr std::size_t longest_tail = 2;
template <class Params>
inline constexpr std::size_t longest_pairing_tail = kernels::fits_residues<Params> ? 6 : 1;

// The items in one vector. Lanes past `count` repeat the last item.
struct Pack {
  std::size_t first;
  std::size_t count;

  std::size_t item(std::size_t lane) const { return first + std::min(lane, count - 1); }

  template <class Item>
  auto of(std::span<const Item> items) const {
    return [*this, items](std::size_t lane) -> const Item& { return items[item(lane)]; };
  }
};

// The results for `count` items. in_lanes(pack) gives an array with a result for each lane.
// On a kernel with lanes, tail(first) gives the results for the last few items.
template <class F, class InLanes, class Tail>
auto map_packs(std::size_t count, InLanes in_lanes, Tail tail, std::size_t longest = longest_tail) {
  decltype(tail(count)) out;
  out.reserve(count);
  while (out.size() < count) {
    const Pack pack{out.size(), std::min(count - out.size(), F::lanes)};
    if (F::lanes > 1 && pack.count <= longest) {
      const auto results = tail(pack.first);
      out.insert(out.end(), results.begin(), results.end());
    } else {
      const auto results = in_lanes(pack);
      for (std::size_t lane = 0; lane < pack.count; ++lane) out.push_back(results[lane]);
    }
  }
  return out;
}

}  // namespace pairgate::engines
