<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="tensorsleuth" tests="1" failures="1" errors="0" skipped="0" time="1.147">
  <testsuite name="outcome.py" tests="1" failures="1" errors="0" skipped="0" time="1.147">
    <properties><property name="numpy" value="1.24.2"/><property name="python" value="3.11.2"/><property name="tensorsleuth" value="0.1.0"/></properties>
    <testcase classname="outcome.py" name="verdict" time="1.147" file="/tmp/example/outcome.py" line="3"><failure type="uninitialized" message="In `picked` (outcome.py:4), the value depends on memory that was never written; look at outcome.py:3.">diverges: In `picked` (outcome.py:4), the value depends on memory that was never written; look at outcome.py:3.

picked  int64 1, printed at outcome.py:4
    U
  U uninitialized: the value depends on memory that was never written, allocated at outcome.py:3
    [0] is 0 (baseline) or 2 (new blocks 0xFF)

index  int64 1, left at the end
    U
  U uninitialized: the value depends on memory that was never written, allocated at outcome.py:3
    [0] is 0 (baseline) or -1 (new blocks 0xFF)

outcome  uninitialized
  baseline: finished
  new blocks 0x5A: raised IndexError at outcome.py:4: index 6510615555426900570 is out of bounds for axis 0 with size 3

culprit outcome.py:3  index = numpy.empty(1, &#34;int64&#34;)
  The scenario itself asked for a block of 8 bytes at outcome.py:3 without contents, and never wrote some of it.
  Write every element before it is read, or start from `zeros`.
  trail      index                            1 bad  outcome.py:3

37 runs in 1.1 s on /usr/bin/python3 (as asked): Python 3.11.2, numpy 1.24.2
</failure></testcase>
  </testsuite>
</testsuites>
