import numpy


def test_reads_what_it_never_wrote():
    assert numpy.empty(4, "int32").sum() == 0


def test_reads_zeros():
    assert numpy.zeros(4).sum() == 0
