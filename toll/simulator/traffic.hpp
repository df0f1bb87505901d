// The vehicles: honest ones on the SDK, and cheats with the protocol's own parts.
#pragma once

#include "simulator/audit.hpp"
#include "simulator/pacer.hpp"

namespace pairgate::toll::simulator {

inline constexpr std::string_view period_name = "trial";
inline constexpr std::string_view previous_period_name = "before";

class Cheat;

class Traffic {
 public:
  // With each driver's enrolment code.
  Traffic(const Plan& plan, Servers& servers, Pacer& pacer, std::vector<std::string> codes);
  ~Traffic();

  // Each vehicle gets the tokens that it lacks, and makes this trip. Returns the passes in order
  // of time, with a follower just after the vehicle that it follows.
  std::vector<const Pass*> drive(int trip);
  void settle(const std::function<bool(std::size_t driver)>& is_due);

  const std::vector<Receipt>& receipts() const { return receipts_; }

 private:
  void drive_honestly(std::size_t driver, int trip);
  void drive_cheating(std::size_t driver, int trip);
  std::vector<Datagram> overheard(std::size_t driver, const Leg& leg) const;
  void settle_cheating(std::size_t driver);

  const Plan& plan_;
  Servers& servers_;
  Pacer& pacer_;
  std::vector<std::string> codes_;
  std::vector<std::unique_ptr<Cheat>> cheats_;  // by driver
  std::vector<std::vector<Pass>> passes_;       // by driver, of the latest trip
  std::vector<Receipt> receipts_;
};

}  // namespace pairgate::toll::simulator
