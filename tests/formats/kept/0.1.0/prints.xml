<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="tensorsleuth" tests="1" failures="1" errors="0" skipped="0" time="4.318">
  <testsuite name="prints.py" tests="1" failures="1" errors="0" skipped="0" time="4.318">
    <properties><property name="numpy" value="1.24.2"/><property name="python" value="3.11.2"/><property name="tensorsleuth" value="0.1.0"/><property name="torch" value="1.13.0a0"/></properties>
    <testcase classname="prints.py" name="verdict" time="4.318" file="/tmp/example/prints.py" line="3"><failure type="uninitialized" message="In `out` (prints.py:5), 3 of 6 elements depend on memory that was never written; look at prints.py:3 (aten::empty).">diverges: In `out` (prints.py:5), 3 of 6 elements depend on memory that was never written; look at prints.py:3 (aten::empty).

out  float32 2x3, printed at prints.py:5
    . . .
    U U U
  U uninitialized: 3 of 6 elements depend on memory that was never written, allocated at prints.py:3
    [1, 0] is 0 (baseline) or nan (new blocks 0xFF)

culprit prints.py:3  out = torch.empty(2, 3)
  The scenario itself asked for a block of 24 bytes at prints.py:3 without contents, and never wrote some of it.
  Write every element before it is read, or start from `zeros`.
  trail      aten::empty                      6 bad  prints.py:3

32 runs in 4.3 s on /usr/bin/python3 (as asked): Python 3.11.2, torch 1.13.0a0, numpy 1.24.2
</failure></testcase>
  </testsuite>
</testsuites>
