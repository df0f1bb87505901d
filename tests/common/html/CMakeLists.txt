pairgate_test(html_test SOURCES html_test.cpp USES pairgate_html)
