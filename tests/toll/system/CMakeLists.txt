toll_script_test(toll_system)
# The longest starts first.
set_tests_properties(toll_system PROPERTIES COST 200)
