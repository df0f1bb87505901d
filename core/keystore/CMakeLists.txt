pairgate_part(keystore
  SOURCES document.cpp json.cpp kdf.cpp open.cpp path.cpp tree.cpp
  EXPORTS kdf.hpp
  USES pairgate_bls pairgate_password)
