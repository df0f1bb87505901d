// A unit's file. docs/guides/toll/vehicle.md describes it.
#pragma once

#include <map>

#include "pairgate/toll/v1/accounts.pb.h"
#include "pairgate/toll/vehicle.hpp"
#include "protocol/holder.hpp"
#include "sqlite/shared_file.hpp"
#include "token_list/seed.hpp"

namespace pairgate::toll::unit {

using token_list::Seed;

// Where the servers are. It has no credential.
struct Route {
  ClientOptions registration;
  std::string payment_server;
};

// The numbers of both are stored.
enum class RequestState {
  pending = 0,  // it may have been charged
  held = 1,
  foreign = 2,  // it was charged, but this file has none of its tokens
};
enum class Standing { ready = 0, spent = 1, doubtful = 2 };

struct Request {
  std::uint32_t period = 0;
  std::uint64_t first_index = 0;
  std::uint32_t count = 0;
  RequestState state = RequestState::pending;

  std::uint64_t end_index() const { return first_index + count; }
};

// Among a period's receipts, it comes after those of the issuances.
inline constexpr std::uint64_t settlement_slot = std::uint64_t{1} << 62;

struct Tally {
  std::uint64_t issued = 0;
  std::uint64_t ready = 0;  // or returned
  std::uint64_t spent = 0;
  bool is_stopped = false;  // its tokens may have been shown to the payment server
  std::optional<Money> billed{};
};

// A spent token, and every time and place that it has signed.
struct SpentToken {
  HeldToken token;
  Bytes trail{};
};

// Each call is one transaction, or part of the one that is open. All throw VehicleError.
class File : public sql::SharedFile {
 public:
  // With a seed, it makes the file if there is none. An existing file keeps its own seed.
  File(const std::filesystem::path& path, const std::optional<Seed>& new_seed);

  const Seed& seed() const { return seed_; }

  bool is_enrolled();
  v1::Unit vehicle();
  Route route();
  void enrol(const v1::Unit& vehicle, const Route& route);

  std::shared_ptr<const Schedule> schedule();
  void save(const Schedule& newer);

  // By period's number, of those that have a request.
  std::map<std::uint32_t, Tally> tallies();
  // By index.
  std::vector<Request> requests(std::uint32_t period);
  void put(const Request& request);
  // Takes it from the requests, and remembers it until the period is billed.
  void refuse(const Request& request);
  bool was_refused(const Request& request);
  void keep(Request request, std::span<const HeldToken> tokens, Standing standing);

  // By slot: an issuance's first index, or settlement_slot. The enrolment's is in period 0.
  std::map<std::uint64_t, v1::Receipt> receipts(std::uint32_t period);
  void put(std::uint32_t period, std::uint64_t slot, const v1::Receipt& receipt);

  // Another file may have used this one's tokens: none of them is broadcast or returned any more.
  void doubt_all();
  // Makes the doubtful tokens from this index on ready.
  void trust_from(std::uint32_t period, std::uint64_t index);

  bool is_stopped(std::uint32_t period);
  std::vector<SpentToken> spends(std::uint32_t period, Seconds interval);
  // Marks the first ready token in this range of indices as spent.
  std::optional<HeldToken> spend(std::uint32_t period, std::uint64_t first, std::uint64_t end);
  void put(Seconds interval, const SpentToken& spend);

  void stop(std::uint32_t period);
  // The indices of the tokens with this standing, in the order of their messages.
  std::vector<std::uint64_t> indices_by_message(std::uint32_t period, Standing standing);
  // Those of them that still have it.
  std::vector<HeldToken> tokens(std::uint32_t period, Standing standing,
                                std::span<const std::uint64_t> indices);
  // Erases the period's tokens and trails, and keeps their counts.
  void close(const v1::Period& period, Money billed);

 private:
  Seed seed_{ByteView()};
  std::shared_ptr<const Schedule> schedule_ = std::make_shared<Schedule>();
};

}  // namespace pairgate::toll::unit
