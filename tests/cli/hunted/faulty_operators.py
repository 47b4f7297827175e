"""A file of calls. Each operator has one fault, which most show only in an edge case of their sample."""
import ctypes
import time
import types
from functools import partial

import torch


def read_float(address):
    return ctypes.c_float.from_address(address).value


def skips_last_row(x):
    result = torch.empty(x.shape)
    result[:-1] = x[:-1]
    return result


def wraps_the_same_fault(x):
    return skips_last_row(x) + 1


def reads_past_the_end(x):
    x = x.contiguous()
    return x + read_float(x.data_ptr() + 4 * x.numel()) if x.numel() else x


def writes_past_the_end(x):
    result = torch.zeros(3)
    ctypes.memset(result.data_ptr(), 1, 13)
    return result


def reads_freed(x):
    return torch.tensor(read_float(torch.ones(4).data_ptr()))


def steers_a_branch(x):
    return x + 1 if torch.empty(1, dtype=torch.int32).item() == 0 else x


def fills_half_of_its_argument(x, target):
    target[:2] = 1


def sums_in_a_loop(a, b):
    result = torch.empty(a.shape[0], b.shape[1])
    for k in range(a.shape[1]):
        result.copy_(torch.outer(a[:, k], b[k]) + (result if k else 0))
    return result


def needs_two_rows(x):
    return torch.empty(2) if len(x) == 1 else torch.zeros(2)


def forgets_the_tail(x):
    result = torch.empty(len(x))
    result[:len(x) if len(x) < 8 else len(x) // 8 * 8] = 0
    return result


def ignores_strides(x):
    return x.as_strided((x.numel(),), (1,)).sum()


def knows_one_format(x):
    return torch.empty(1) if x.stride(1) == 1 and x.stride(3) > 2 else torch.zeros(1)


def does_not_wrap(x, index):
    x = x.contiguous()
    if not x.numel() or index.max() >= len(x):
        raise IndexError
    return torch.tensor([read_float(x.data_ptr() + 4 * each) for each in index.tolist()])


def takes_a_permutation(index):
    if index.stride() != (1,) or len(index) != 4 or index.min() < 0:
        raise ValueError
    return torch.empty(4).index_fill_(0, index, 1)


def scales_unwritten(x, beta):
    return (x.clone() if beta else torch.empty(x.shape)) * beta


class TrustsItsGradient(torch.autograd.Function):
    @staticmethod
    def forward(context, x):
        return x.clone()

    @staticmethod
    def backward(context, gradient):
        return gradient if gradient.is_contiguous() else torch.empty(gradient.shape)


def crashes_once(x, crash):
    if crash and x.shape == (2,) and x.stride() == (1,):
        ctypes.memset(0, 0, 1)
    return x + 1


def hangs_once(x, hang):
    while hang and x.shape == (2,) and x.stride() == (1,):
        pass
    return x + 1


def follows_the_clock(x):
    return torch.tensor(time.perf_counter_ns())


def with_hole(x):
    result = torch.empty_like(x)
    result[:len(x) // 2], result[len(x) // 2 + 1:] = 1, 1
    return result


class LosesItsGradient(torch.autograd.Function):
    @staticmethod
    def forward(context, x):
        return x.clone()

    @staticmethod
    def backward(context, gradient):
        return torch.empty_like(gradient)


class FailsInTraining(torch.autograd.Function):
    @staticmethod
    def forward(context, x):
        return torch.empty_like(x) if context.needs_input_grad[0] else x.clone()

    @staticmethod
    def backward(context, gradient):
        return gradient


class LosesItsWeightsGradient(torch.nn.Linear):
    def forward(self, x):
        return {"deep": [types.SimpleNamespace(y=x.sum() * LosesItsGradient.apply(self.bias))]}


def hides_a_hole(x):
    return types.SimpleNamespace(y=with_hole(torch.ones(2048)))


def overruns_what_it_keeps(x, kept=[]):
    kept.append(torch.zeros(1))
    ctypes.memset(kept[-1].data_ptr(), 1, 5)
    return x


def returns_a_status(target):
    target[1:] = 0
    return 0


def raises_on_zeros(x):
    return 1 // torch.empty((), dtype=torch.int8).item()


def has_three_faults(fault):
    return torch.empty(1) if fault < 2 else read_float(torch.ones(1).data_ptr())


def takes_lengths(rows, lengths):
    return torch.empty(len(lengths)) + rows if len(lengths) == len(rows) else rows


def calls(dtype):
    yield partial(takes_lengths, torch.ones(7), [5] * 7)
    yield partial(FailsInTraining.apply, torch.tensor(1.0, requires_grad=True))
    for function in (LosesItsWeightsGradient(1, 1), hides_a_hole, overruns_what_it_keeps, raises_on_zeros):
        yield partial(function, torch.tensor(1.0))
    yield partial(returns_a_status, torch.empty(2))
    for fault in range(3):
        yield partial(has_three_faults, fault)
    for function in (skips_last_row, wraps_the_same_fault, reads_past_the_end, ignores_strides, needs_two_rows):
        yield partial(function, torch.randn(6, 5))
    for function in (writes_past_the_end, reads_freed, steers_a_branch, follows_the_clock):
        yield partial(function, torch.tensor(1.0))
    yield partial(fills_half_of_its_argument, 1, torch.empty(4))
    yield partial(sums_in_a_loop, torch.randn(3, 4), torch.randn(4, 5))
    yield partial(forgets_the_tail, torch.randn(8))
    yield partial(knows_one_format, torch.randn(2, 3, 4, 5))
    yield partial(does_not_wrap, torch.randn(6), torch.tensor([0, 5]))
    yield partial(takes_a_permutation, torch.tensor([2, 0, 3, 1]))
    yield partial(scales_unwritten, torch.randn(3), beta=2)
    yield partial(TrustsItsGradient.apply, torch.randn(3, requires_grad=True))
    for fails in (False, True, False):
        yield partial(crashes_once, torch.ones(2), fails)
        yield partial(hangs_once, torch.ones(2), fails)
