find_library(GMP_LIBRARY gmp REQUIRED)
find_library(GMPXX_LIBRARY gmpxx REQUIRED)

# It uses no other part, so it can share no arithmetic with the fast core.
pairgate_part(lab
  SOURCES catalogue.cpp class_polynomial.cpp compare.cpp construction.cpp curve.cpp
          exponentiation.cpp families.cpp family_exponent.cpp field.cpp lattice.cpp miller.cpp
          modular_polynomial.cpp multi_power.cpp numbers.cpp pairing.cpp polynomial.cpp
          relation.cpp sampling.cpp seeds.cpp walker.cpp
  EXPORTS catalogue.hpp choices.hpp compare.hpp construction.hpp counts.hpp curve.hpp error.hpp
          exponentiation.hpp families.hpp family_exponent.hpp field.hpp miller.hpp numbers.hpp
          pairing.hpp polynomial.hpp sampling.hpp seeds.hpp walker.hpp
  USES ${GMPXX_LIBRARY} ${GMP_LIBRARY})
set_target_properties(pairgate_lab PROPERTIES UNITY_BUILD ON)
