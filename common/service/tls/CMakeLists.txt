find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto SSL)

pairgate_part(tls
  SOURCES authority.cpp certificates.cpp issue.cpp names.cpp own_files.cpp pem.cpp
          policy.cpp sealed_key.cpp sealing.cpp sharing.cpp x509.cpp
  EXPORTS certificates.hpp names.hpp pem.hpp policy.hpp sealing.hpp sharing.hpp x509.hpp
  USES pairgate_base pairgate_refusal pairgate_secrets OpenSSL::Crypto)
target_link_libraries(pairgate_tls PRIVATE pairgate_telemetry OpenSSL::SSL)
