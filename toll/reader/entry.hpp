#pragma once

#include "pairgate/toll/v1/verify.pb.h"
#include "protocol/basics.hpp"

namespace pairgate::toll::reader {

// A record on its way to the disk.
struct Entry {
  v1::Record record;  // with no sequence number, and no plate
  std::string plate{};
  bool sends_plate = false;  // or else holds it, in case the server wants it
  Seconds plate_life = 0;    // from the record's time
};

}  // namespace pairgate::toll::reader
