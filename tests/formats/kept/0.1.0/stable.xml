<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="tensorsleuth" tests="1" failures="0" errors="0" skipped="0" time="0.580">
  <testsuite name="stable.py" tests="1" failures="0" errors="0" skipped="0" time="0.580">
    <properties><property name="numpy" value="1.24.2"/><property name="python" value="3.11.2"/><property name="tensorsleuth" value="0.1.0"/></properties>
    <testcase classname="stable.py" name="verdict" time="0.580"><system-out>stable: The capture stayed the same while memory, seeds and threads were varied in 11 runs; that means repeatable, not correct.

11 runs in 0.6 s on /usr/bin/python3 (as asked): Python 3.11.2, numpy 1.24.2
</system-out></testcase>
  </testsuite>
</testsuites>
