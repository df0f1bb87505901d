pairgate_part(refusal)
