// The flags of `pairgate load`: "Put a server under load, check every verdict, and report its
// speed".
#pragma once

#include <string>

namespace pairgate::load {

// Each flag takes one value, kept as it was typed: run() checks them all. Above each field are its
// flag, the name of its value, and its help text. An empty field means that the flag was not given.
struct Options {
  // --shape SHAPE      What the signatures share: one-key (the default), one-message or distinct
  std::string shape;
  // --suite SUITE      The signatures' ciphersuite (default: g1-basic)
  std::string suite;
  // --batch-sizes N,N  A step for each size (default: 1,16,128,1024, or 1 with --rate)
  std::string batch_sizes;
  // --bad-share SHARE  The share of bad signatures, such as 0.01 or 1% (default: 0)
  std::string bad_share;
  // --concurrency N    Calls kept in flight (default: enough to keep the server busy)
  std::string concurrency;
  // --rate N           Send this many calls a second, however slowly they are answered
  std::string rate;
  // --max-in-flight N  With --rate, the most calls that may await an answer (default: 8192)
  std::string max_in_flight;
  // --connections N    Connections that share the calls (default: 1)
  std::string connections;
  // --duration TIME    How long each step is measured, such as 500ms, 30s or 2m (default: 5s)
  std::string duration;
  // --warmup TIME      Load before each step that is not measured (default: 1s)
  std::string warmup;
  // --timeout TIME     Each call's deadline (default: 10s)
  std::string timeout;
  // --corpus FILE      Read the signatures from this file, or save them there if it is new
  std::string corpus;
  // --corpus-size N    How many signatures to make (default: 8192, or more if the load needs it)
  std::string corpus_size;
  // --seed N           Decides the keys, the messages and which signatures are bad (default: 1)
  std::string seed;
  // --html FILE        Also write the report as a page with plots
  std::string html;
};

}  // namespace pairgate::load
