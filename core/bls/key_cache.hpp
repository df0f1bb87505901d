// Public keys that have passed their checks, so that a key in regular use is decoded once.
#pragma once

#include <map>
#include <mutex>
#include <string>
#include <string_view>

#include "engines/engine.hpp"

namespace pairgate::bls {

inline std::string_view as_text(curve::ByteView bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// Holds two generations. When the newer is full the older is dropped, except for the keys that were
// used in the meantime. The maps are ordered, so callers cannot choose keys that collide.
// Threads may share it: a batch locks it once to look up and once to add, and never to compute.
template <class G>
class KeyCache {
 public:
  explicit KeyCache(std::size_t generation_size = 8192) : generation_size_(generation_size) {}

  std::vector<curve::Decoded<G>> decode(const engines::EngineOf<G>& engine,
                                        std::span<const curve::ByteView> encodings) {
    std::vector<curve::Decoded<G>> out(encodings.size());
    std::vector<std::size_t> missing;
    std::vector<curve::ByteView> missing_encodings;
    std::unique_lock lock(mutex_);
    for (std::size_t i = 0; i < encodings.size(); ++i) {
      if (const curve::Point<G>* known = find(as_text(encodings[i]))) {
        out[i] = {*known, curve::PointFault::none};
      } else {
        missing.push_back(i);
        missing_encodings.push_back(encodings[i]);
      }
    }
    if (missing.empty()) return out;

    lock.unlock();
    const auto decoded = engine.template group<G>().decode_vartime(missing_encodings);
    lock.lock();
    for (std::size_t i = 0; i < missing.size(); ++i) {
      out[missing[i]] = decoded[i];
      if (decoded[i].fault != curve::PointFault::none) continue;
      make_room();
      newer_.emplace(as_text(missing_encodings[i]), decoded[i].point);
    }
    return out;
  }

  std::size_t size() const {
    const std::lock_guard lock(mutex_);
    return newer_.size() + older_.size();
  }

 private:
  using Generation = std::map<std::string, curve::Point<G>, std::less<>>;

  const curve::Point<G>* find(std::string_view encoding) {
    if (const auto hit = newer_.find(encoding); hit != newer_.end()) return &hit->second;
    const auto hit = older_.find(encoding);
    if (hit == older_.end()) return nullptr;
    auto node = older_.extract(hit);
    make_room();
    return &newer_.insert(std::move(node)).position->second;
  }

  void make_room() {
    if (newer_.size() < generation_size_) return;
    older_.swap(newer_);
    newer_.clear();
  }

  std::size_t generation_size_;
  mutable std::mutex mutex_;
  Generation newer_;
  Generation older_;
};

}  // namespace pairgate::bls
