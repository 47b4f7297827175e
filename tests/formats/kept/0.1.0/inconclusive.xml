<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="tensorsleuth" tests="1" failures="0" errors="1" skipped="0" time="1.047">
  <testsuite name="inconclusive.py" tests="1" failures="0" errors="1" skipped="0" time="1.047">
    <properties><property name="numpy" value="1.24.2"/><property name="python" value="3.11.2"/><property name="tensorsleuth" value="0.1.0"/></properties>
    <testcase classname="inconclusive.py" name="verdict" time="1.047"><error type="inconclusive" message="Every run raised ValueError at inconclusive.py:3: cannot reshape array of size 3 into shape (2,2).">inconclusive: Every run raised ValueError at inconclusive.py:3: cannot reshape array of size 3 into shape (2,2).

11 runs in 1.0 s on /usr/bin/python3 (as asked): Python 3.11.2, numpy 1.24.2
</error></testcase>
  </testsuite>
</testsuites>
