pairgate_part(refusal EXPORTS ALL)
