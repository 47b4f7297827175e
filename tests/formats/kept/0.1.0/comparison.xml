<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="tensorsleuth" tests="1" failures="1" errors="0" skipped="0" time="0.000">
  <testsuite name="compare" tests="1" failures="1" errors="0" skipped="0" time="0.000">
    <properties><property name="tensorsleuth" value="0.1.0"/></properties>
    <testcase classname="compare" name="verdict" time="0.000"><failure type="differs" message="In `weight`, 1 of 6 elements differs between the files; 2 of 3 tensors differ.">diverges: In `weight`, 1 of 6 elements differs between the files; 2 of 3 tensors differ.

weight  float32 2x3
    . . .
    . D .
  D differs: 1 of 6 elements differs between the files
    [1, 1] is 4 (first.npz) or nan (second.npz)

only_first  float64 1
  D differs: some of the files lack it
    it is float64 1 (first.npz) or missing (second.npz)

To learn why, run the script that made these tensors with `tensorsleuth run`.

2 files compared in 0.0 s
</failure></testcase>
  </testsuite>
</testsuites>
