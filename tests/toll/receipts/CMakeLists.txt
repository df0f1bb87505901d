toll_script_test(toll_receipts)
toll_script_test(toll_receipts_postgres ${with_postgres})
