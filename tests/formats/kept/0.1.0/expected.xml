<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="tensorsleuth" tests="1" failures="1" errors="0" skipped="0" time="0.562">
  <testsuite name="expected.py" tests="1" failures="1" errors="0" skipped="0" time="0.562">
    <properties><property name="numpy" value="1.24.2"/><property name="python" value="3.11.2"/><property name="tensorsleuth" value="0.1.0"/></properties>
    <testcase classname="expected.py" name="verdict" time="0.562"><failure type="wrong" message="In `sums` (expected.py:4), 1 of 2 elements differs from the expected answer: [1] is 8 and should be 7.">diverges: In `sums` (expected.py:4), 1 of 2 elements differs from the expected answer: [1] is 8 and should be 7.

sums  int64 2, probed at expected.py:4
    . W
  W wrong: 1 of 2 elements differs from the expected answer
    [1] is 8 and should be 7

means  float64 3, probed at expected.py:5
    . . W
  W wrong: 1 of 3 elements differs from the expected answer
    [2] is 2.75 and should be 2.5 (rtol 0.001, atol 1e-07)

Every run gives this answer, so look at the computation, or at the expected answer.

11 runs in 0.6 s on /usr/bin/python3 (as asked): Python 3.11.2, numpy 1.24.2
</failure></testcase>
  </testsuite>
</testsuites>
