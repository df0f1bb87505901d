// A count and a sum of the spent set, which show a row that is lost, changed or out of reach.
//
// Each key that is not closed has them for each bucket, which is a token's first byte. So a check
// goes in short steps, none of which holds a snapshot for long. The table `unsummed` says from
// which bucket on a key's sums are yet to be made. The calls are for use inside a transaction.
#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "base/bytes.hpp"
#include "store/scan.hpp"

namespace pairgate::store {

inline constexpr int bucket_count = 256;

class SpentSums {
 public:
  void add(std::int64_t key, ByteView token, ByteView spender);
  // Adds them to the stored sums. It waits for no other replica.
  void add_to(sql::Database& database) const;

  // What is stored for the key, in the buckets from `first` to before `end`. A step's worth is
  // read, and `end` is lowered to where that stops.
  static SpentSums stored(sql::Database& database, std::int64_t key, int first, int& end);

  friend bool operator==(const SpentSums&, const SpentSums&) = default;

 private:
  struct Sum {
    std::int64_t count = 0;
    std::int64_t value = 0;

    void add(std::int64_t rows, std::uint64_t more);
    friend bool operator==(const Sum&, const Sum&) = default;
  };

  // By key and bucket.
  std::map<std::pair<std::int64_t, int>, Sum> sums_;
};

// Checks a step's worth of the key's spent set, from that bucket on, and returns the next bucket.
// Where there are no sums yet, it checks the order. Throws a corrupt sql::Error.
int check_spent(sql::Database& database, std::int64_t key, int bucket, const Pulse& pulse);

bool has_unsummed(sql::Database& database);
// Makes a step's worth of the sums that are missing, and returns false if none was. It is for a
// transaction that writes alone, and throws as check_spent() does.
bool sum_some(sql::Database& database, const Pulse& pulse = {});

}  // namespace pairgate::store
