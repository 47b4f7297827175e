<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="tensorsleuth" tests="1" failures="1" errors="0" skipped="0" time="5.584">
  <testsuite name="unseeded.py" tests="1" failures="1" errors="0" skipped="0" time="5.584">
    <properties><property name="numpy" value="1.24.2"/><property name="python" value="3.11.2"/><property name="tensorsleuth" value="0.1.0"/></properties>
    <testcase classname="unseeded.py" name="verdict" time="5.584"><failure type="hash-seed" message="The printed text depends on Python&#39;s hash seed.">diverges: The printed text depends on Python&#39;s hash seed.

printed text  hash-seed
  baseline, fresh process: names: [&#39;elm&#39;, &#39;ash&#39;, &#39;birch&#39;, &#39;cedar&#39;]
  hash seed 1, fresh process: names: [&#39;cedar&#39;, &#39;elm&#39;, &#39;birch&#39;, &#39;ash&#39;]

noise: all 2 elements depend on random numbers that the scenario does not seed

Sort a set of strings before you iterate over it, and keep `hash()` out of results.

Note: Forked runs behaved unlike fresh ones, so only fresh processes count.

27 runs in 5.6 s on /usr/bin/python3 (as asked): Python 3.11.2, numpy 1.24.2
</failure></testcase>
  </testsuite>
</testsuites>
