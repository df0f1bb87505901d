toll_script_test(theft)
