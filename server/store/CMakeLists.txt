pairgate_part(store USES pairgate_callers pairgate_keys)
