pairgate_part(callers USES pairgate_refusal)
