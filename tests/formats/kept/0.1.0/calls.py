from functools import partial

import torch


def skips_last(x):
    result = torch.empty_like(x)
    result[:-1] = x[:-1]
    return result


def calls(dtype):
    yield partial(skips_last, torch.ones(3))
    yield partial(torch.neg, torch.ones(3))
