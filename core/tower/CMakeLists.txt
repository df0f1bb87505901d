pairgate_part(tower EXPORTS ALL USES pairgate_field)
