#include "service/parcel.hpp"

#include <utility>

#include "base/wipe.hpp"
#include "transport/stream.hpp"

namespace pairgate::service {

std::shared_ptr<Parcel> Parcel::wrap(Outcome outcome, transport::Quota& traffic,
                                     const transport::Holder& holder) {
  // Less than this is covered by the room that its call still has in a queue.
  constexpr std::size_t large_reply_bytes = 8 << 10;
  auto parcel = std::make_shared<Parcel>();
  const std::size_t bytes = parcel->outcome_.emplace(std::move(outcome)).response.capacity();
  if (bytes < large_reply_bytes) return parcel;
  const auto drop = [weak = std::weak_ptr(parcel)] {
    const auto self = weak.lock();
    if (auto lost = self ? self->open() : std::nullopt)
      wipe(lost->response.data(), lost->response.size());
  };
  parcel->hold_.emplace(traffic, drop).set(holder, transport::unread_reply, bytes);
  return parcel;
}

std::optional<Outcome> Parcel::open() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(outcome_, std::nullopt);
}

}  // namespace pairgate::service
