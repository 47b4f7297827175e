<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="tensorsleuth" tests="3" failures="2" errors="0" skipped="0" time="9.325">
  <testsuite name="pytest" tests="3" failures="2" errors="0" skipped="0" time="9.325">
    <properties><property name="numpy" value="1.24.2"/><property name="python" value="3.11.2"/><property name="tensorsleuth" value="0.1.0"/></properties>
    <testcase classname="pytest" name="verdict" time="9.325" file="/tmp/example/suite.py" line="5"><failure type="uninitialized" message="The outcome of `suite.py::test_reads_what_it_never_wrote` depends on memory that was never written; look at suite.py:5.">diverges: The outcome of `suite.py::test_reads_what_it_never_wrote` depends on memory that was never written; look at suite.py:5.

suite.py::test_reads_what_it_never_wrote  uninitialized
  baseline: passed
  new blocks 0xFF: failed at suite.py:5: assert -4 == 0

culprit suite.py:5  assert numpy.empty(4, &#34;int32&#34;).sum() == 0
  The scenario itself asked for a block of 16 bytes at suite.py:5 without contents, and never wrote some of it.
  Write every element before it is read, or start from `zeros`.
  python     test_reads_what_it_never_wrote (suite.py:5)
             pytest_pyfunc_call (python.py:195)
             ...
             __call__ (_hooks.py:265)
             main (__init__.py:167)

38 runs in 9.3 s on /usr/bin/python3 (as asked): Python 3.11.2, numpy 1.24.2
</failure></testcase>
    <testcase classname="pytest" name="suite.py::test_reads_what_it_never_wrote" time="0.000"><failure type="uninitialized" message="The outcome of `suite.py::test_reads_what_it_never_wrote` depends on memory that was never written">The outcome of `suite.py::test_reads_what_it_never_wrote` depends on memory that was never written
  baseline: passed
  new blocks 0xFF: failed at suite.py:5: assert -4 == 0
culprit suite.py:5  assert numpy.empty(4, &#34;int32&#34;).sum() == 0
  The scenario itself asked for a block of 16 bytes at suite.py:5 without contents, and never wrote some of it.
  Write every element before it is read, or start from `zeros`.
  python     test_reads_what_it_never_wrote (suite.py:5)
             pytest_pyfunc_call (python.py:195)
             ...
             __call__ (_hooks.py:265)
             main (__init__.py:167)
</failure></testcase>
    <testcase classname="pytest" name="suite.py::test_reads_zeros" time="0.000"></testcase>
  </testsuite>
</testsuites>
