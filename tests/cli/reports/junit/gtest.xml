<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="3" failures="1" disabled="0" errors="0" time="0" timestamp="2027-01-02T09:12:44.904" name="AllTests">
  <testsuite name="Grade" tests="2" failures="0" disabled="0" skipped="0" errors="0" time="0" timestamp="2027-01-02T09:12:44.904">
    <testcase name="Passes" file="/tmp/project/grade_test.cpp" line="7" status="run" result="completed" time="0" timestamp="2027-01-02T09:12:44.904" classname="Grade" />
    <testcase name="Fails" file="/tmp/project/grade_test.cpp" line="9" status="run" result="completed" time="0" timestamp="2027-01-02T09:12:44.904" classname="Grade" />
  </testsuite>
  <testsuite name="Bonus" tests="1" failures="1" disabled="0" skipped="0" errors="0" time="0" timestamp="2027-01-02T09:12:44.904">
    <testcase name="IsAFifth" file="/tmp/project/grade_test.cpp" line="12" status="run" result="completed" time="0" timestamp="2027-01-02T09:12:44.904" classname="Bonus">
      <failure message="/tmp/project/grade_test.cpp:12&#x0A;Expected equality of these values:&#x0A;  bonus(50)&#x0A;    Which is: 55&#x0A;  60" type=""><![CDATA[/tmp/project/grade_test.cpp:12
Expected equality of these values:
  bonus(50)
    Which is: 55
  60]]></failure>
    </testcase>
  </testsuite>
</testsuites>
