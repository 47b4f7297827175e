# format-1.sleuth is this script's case, from `tensorsleuth run repro.py --memcheck --repeat 2 --save format-1.sleuth`.
# That file must never be made again: it stands for those that users have.
import sys

import numpy
import tensorsleuth

out = numpy.empty((2, 3), "float32")
out[0] = [1, 2, 3]
print("out:", out)
tensorsleuth.probe("sums", numpy.array([3, 8]), expected=numpy.array([3, 7]))
sys.stdout.flush()
sys.stdout.buffer.write(b"caf\xe9\n")
