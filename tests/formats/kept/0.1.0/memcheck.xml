<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="tensorsleuth" tests="1" failures="1" errors="0" skipped="0" time="21.233">
  <testsuite name="memcheck.py" tests="1" failures="1" errors="0" skipped="0" time="21.233">
    <properties><property name="numpy" value="1.24.2"/><property name="python" value="3.11.2"/><property name="tensorsleuth" value="0.1.0"/></properties>
    <testcase classname="memcheck.py" name="verdict" time="21.233" file="/tmp/example/memcheck.py" line="3"><failure type="uninitialized" message="In `masked` (memcheck.py:6), 2 of 8 elements depend on memory that was never written; look at memcheck.py:3.">diverges: In `masked` (memcheck.py:6), 2 of 8 elements depend on memory that was never written; look at memcheck.py:3.

masked  int32 2x4, printed at memcheck.py:6
    . . . U
    . . . U
  U uninitialized: 2 of 8 elements depend on memory that was never written, allocated at memcheck.py:3
    [0, 3] is 0 (baseline) or 255 (new blocks 0xFF)

buffer  int32 2x4, left at the end
    . . . U
    . . . U
  U uninitialized: 2 of 8 elements depend on memory that was never written, allocated at memcheck.py:3
    [0, 3] is 0 (baseline) or -1 (new blocks 0xFF)

culprit memcheck.py:3  buffer = numpy.empty((2, 4), &#34;int32&#34;)
  The scenario itself asked for a block of 32 bytes at memcheck.py:3 without contents, and never wrote some of it.
  Write every element before it is read, or start from `zeros`.
  trail      buffer                           8 bad  memcheck.py:3
             buffer                           2 bad  memcheck.py:4
             masked                           2 bad  memcheck.py:5

Memcheck  Valgrind 3.19.0, 20.1 s
  masked
      . . . G
      . . . G
    G 2 of 8 elements (the last column): undefined, and changed by the fills: garbage in the result
    . 6 of 8 elements: defined, and not changed by the fills: clean
    [0, 3] is undefined in some bits only: ........ ........ ........ uuuuuuuu
    2 from an unwritten heap block allocated in _multiarray_umath
  buffer
      . . . G
      . . . G
    G 2 of 8 elements (the last column): undefined, and changed by the fills: garbage in the result
    . 6 of 8 elements: defined, and not changed by the fills: clean
    2 from an unwritten heap block allocated in _multiarray_umath
  Error: Conditional jump or move depends on uninitialised value(s) in `PyLong_FromLong` (python3.11), and 8 more like it
    on an unwritten heap block allocated in _multiarray_umath, like that in `masked`
  Error: Conditional jump or move depends on uninitialised value(s) in `PyLong_FromLong` (python3.11), and 7 more like it
    on an unwritten heap block
  Valgrind&#39;s CPU lacks avx_vnni avx512f avx512bw avx512dq avx512vl avx512_vnni avx512_bf16, so a library that picks its kernels by CPU ran other code here than in the native runs.

32 runs in 21.2 s on /usr/bin/python3 (as asked): Python 3.11.2, numpy 1.24.2
</failure></testcase>
  </testsuite>
</testsuites>
