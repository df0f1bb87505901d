toll_script_test(toll_setbacks)
toll_script_test(toll_setbacks_postgres ${with_postgres})
