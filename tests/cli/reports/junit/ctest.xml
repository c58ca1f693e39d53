<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="(empty)"
	tests="3"
	failures="1"
	disabled="0"
	skipped="0"
	hostname="host"
	time="0"
	timestamp="2027-01-02T09:12:44"
	>
	<testcase name="Grade.Passes" classname="Grade.Passes" time="0.00411223" status="run">
		<system-out>Running main() from ./googletest/src/gtest_main.cc
Note: Google Test filter = Grade.Passes
[==========] Running 1 test from 1 test suite.
[----------] Global test environment set-up.
[----------] 1 test from Grade
[ RUN      ] Grade.Passes
[       OK ] Grade.Passes (0 ms)
[----------] 1 test from Grade (0 ms total)

[----------] Global test environment tear-down
[==========] 1 test from 1 test suite ran. (0 ms total)
[  PASSED  ] 1 test.
</system-out>
	</testcase>
	<testcase name="Grade.Fails" classname="Grade.Fails" time="0.00367497" status="run">
		<system-out>Running main() from ./googletest/src/gtest_main.cc
Note: Google Test filter = Grade.Fails
[==========] Running 1 test from 1 test suite.
[----------] Global test environment set-up.
[----------] 1 test from Grade
[ RUN      ] Grade.Fails
[       OK ] Grade.Fails (0 ms)
[----------] 1 test from Grade (0 ms total)

[----------] Global test environment tear-down
[==========] 1 test from 1 test suite ran. (0 ms total)
[  PASSED  ] 1 test.
</system-out>
	</testcase>
	<testcase name="Bonus.IsAFifth" classname="Bonus.IsAFifth" time="0.00343729" status="fail">
		<failure message=""/>
		<system-out>Running main() from ./googletest/src/gtest_main.cc
Note: Google Test filter = Bonus.IsAFifth
[==========] Running 1 test from 1 test suite.
[----------] Global test environment set-up.
[----------] 1 test from Bonus
[ RUN      ] Bonus.IsAFifth
/tmp/project/grade_test.cpp:12: Failure
Expected equality of these values:
  bonus(50)
    Which is: 55
  60
[  FAILED  ] Bonus.IsAFifth (0 ms)
[----------] 1 test from Bonus (0 ms total)

[----------] Global test environment tear-down
[==========] 1 test from 1 test suite ran. (0 ms total)
[  PASSED  ] 0 tests.
[  FAILED  ] 1 test, listed below:
[  FAILED  ] Bonus.IsAFifth

 1 FAILED TEST
</system-out>
	</testcase>
</testsuite>
