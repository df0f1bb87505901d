// The constants of RFC 9380 for hashing to BLS12-381's G2: §8.8.2 and appendix E.3.
#pragma once

#include "curve/bls12_381.hpp"
#include "hash/map_constants.hpp"

namespace pairgate::hash {

template <>
struct MapConstants<curve::Bls12_381, 2> {
  // NOLINTBEGIN(bugprone-suspicious-missing-comma): a long number is split over two lines.
  static constexpr std::array z = {
      "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf"
      "6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaa9",
      "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf"
      "6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaaa",
  };
  static constexpr std::array a = {
      "0",
      "f0",
  };
  static constexpr std::array b = {
      "3f4",
      "3f4",
  };

  static constexpr std::array x_numerator = {
      "05c759507e8e333ebb5b7a9a47d7ed8532c52d39fd3a042a"
      "88b58423c50ae15d5c2638e343d9c71c6238aaaaaaaa97d6",
      "05c759507e8e333ebb5b7a9a47d7ed8532c52d39fd3a042a"
      "88b58423c50ae15d5c2638e343d9c71c6238aaaaaaaa97d6",
      "0",
      "11560bf17baa99bc32126fced787c88f984f87adf7ae0c7f"
      "9a208c6b4f20a4181472aaa9cb8d555526a9ffffffffc71a",
      "11560bf17baa99bc32126fced787c88f984f87adf7ae0c7f"
      "9a208c6b4f20a4181472aaa9cb8d555526a9ffffffffc71e",
      "08ab05f8bdd54cde190937e76bc3e447cc27c3d6fbd7063f"
      "cd104635a790520c0a395554e5c6aaaa9354ffffffffe38d",
      "171d6541fa38ccfaed6dea691f5fb614cb14b4e7f4e810aa"
      "22d6108f142b85757098e38d0f671c7188e2aaaaaaaa5ed1",
      "0",
  };

  static constexpr std::array x_denominator = {
      "0",
      "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf"
      "6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaa63",
      "c",
      "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf"
      "6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaa9f",
      "1",
      "0",
  };

  static constexpr std::array y_numerator = {
      "1530477c7ab4113b59a4c18b076d11930f7da5d4a07f649b"
      "f54439d87d27e500fc8c25ebf8c92f6812cfc71c71c6d706",
      "1530477c7ab4113b59a4c18b076d11930f7da5d4a07f649b"
      "f54439d87d27e500fc8c25ebf8c92f6812cfc71c71c6d706",
      "0",
      "05c759507e8e333ebb5b7a9a47d7ed8532c52d39fd3a042a"
      "88b58423c50ae15d5c2638e343d9c71c6238aaaaaaaa97be",
      "11560bf17baa99bc32126fced787c88f984f87adf7ae0c7f"
      "9a208c6b4f20a4181472aaa9cb8d555526a9ffffffffc71c",
      "08ab05f8bdd54cde190937e76bc3e447cc27c3d6fbd7063f"
      "cd104635a790520c0a395554e5c6aaaa9354ffffffffe38f",
      "124c9ad43b6cf79bfbf7043de3811ad0761b0f37a1e26286"
      "b0e977c69aa274524e79097a56dc4bd9e1b371c71c718b10",
      "0",
  };

  static constexpr std::array y_denominator = {
      "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf"
      "6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffa8fb",
      "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf"
      "6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffa8fb",
      "0",
      "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf"
      "6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffa9d3",
      "12",
      "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf"
      "6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaa99",
      "1",
      "0",
  };
  // NOLINTEND(bugprone-suspicious-missing-comma)
};

}  // namespace pairgate::hash
