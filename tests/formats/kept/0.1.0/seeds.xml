<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="tensorsleuth" tests="1" failures="1" errors="0" skipped="0" time="1.292">
  <testsuite name="seeds.py" tests="1" failures="1" errors="0" skipped="0" time="1.292">
    <properties><property name="numpy" value="1.24.2"/><property name="python" value="3.11.2"/><property name="tensorsleuth" value="0.1.0"/></properties>
    <testcase classname="seeds.py" name="verdict" time="1.292" file="/tmp/example/seeds.py" line="4"><failure type="non-finite" message="NaN or inf in 3 of 8 seeds (9, 10, 11); look at seeds.py:4; `--seed 9` replays it.">diverges: NaN or inf in 3 of 8 seeds (9, 10, 11); look at seeds.py:4; `--seed 9` replays it.

loss  float64 3, printed at seeds.py:5
    R R N
  N non-finite: 1 of 3 elements depends on the seed, and some seeds give NaN or inf
    [2] is -0.7590621553825929 (seed 7) or nan (seed 9)
  R rng: all 3 elements depend on random numbers that the scenario does not seed
    [0] is 0.36156769490204327 (seed 7) or 0.507266298702628 (seed 8)

culprit seeds.py:4  loss = numpy.log(scale)
  Under seed 9, `loss` at seeds.py:4 is the first variable to be assigned a NaN or inf where seed 7 assigns none.
  trail      loss                             1 bad  seeds.py:4

scale: all 3 elements depend on random numbers that the scenario does not seed

Note: With whole heap 0xFF, seed 9, 3 threads, Python also warned: seeds.py:4: RuntimeWarning: invalid value encountered in log

37 runs in 1.3 s on /usr/bin/python3 (as asked): Python 3.11.2, numpy 1.24.2
</failure></testcase>
  </testsuite>
</testsuites>
