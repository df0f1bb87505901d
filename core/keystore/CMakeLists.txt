pairgate_part(keystore USES pairgate_schemes)
