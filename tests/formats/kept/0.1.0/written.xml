<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="tensorsleuth" tests="1" failures="1" errors="0" skipped="0" time="1.318">
  <testsuite name="written.py" tests="1" failures="1" errors="0" skipped="0" time="1.318">
    <properties><property name="numpy" value="1.24.2"/><property name="python" value="3.11.2"/><property name="tensorsleuth" value="0.1.0"/></properties>
    <testcase classname="written.py" name="verdict" time="1.318" file="/tmp/example/written.py" line="4"><failure type="uninitialized" message="A written file depends on memory that was never written; look at written.py:4.">diverges: A written file depends on memory that was never written; look at written.py:4.

written file  uninitialized
  baseline: table.bin: bytes with the hash x268f6e0901df8187
  new blocks 0xFF: table.bin: \xff\xff\xff\xff

culprit written.py:4  file.write(numpy.empty(4, &#34;uint8&#34;).tobytes())
  The scenario itself asked for a block of 4 bytes at written.py:4 without contents, and never wrote some of it.
  Write every element before it is read, or start from `zeros`.

Note: Each run wrote its own copy of `/tmp/example/table.bin`, since discarded. Your files are untouched.

41 runs in 1.3 s on /usr/bin/python3 (as asked): Python 3.11.2, numpy 1.24.2
</failure></testcase>
  </testsuite>
</testsuites>
