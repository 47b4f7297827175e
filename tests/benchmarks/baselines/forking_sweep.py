"""A plain sweep of torch's float32 samples, which forks once for each operator and fill.

It makes the calls that a hunt without edge cases makes, and prints their number and the operators that differ.
"""
import ctypes
import hashlib
import importlib
import importlib.util
import json
import os
import random
import sys
import types
import unittest
import warnings

import numpy
import torch

FILLS = (0x00, 0xFF, 0x5A)
M_PERTURB = -6


def load_operators():
    if importlib.util.find_spec("expecttest") is None:
        sys.modules["expecttest"] = types.SimpleNamespace(TestCase=unittest.TestCase, ACCEPT=False)
    every = importlib.import_module("torch.testing._internal.common_methods_invocations").op_db
    return [op for op in every if torch.float32 in op.supported_dtypes("cpu")
            and "empty" not in op.name and not op.name.startswith("resize")]


def tensors_in(value):
    if isinstance(value, (list, tuple)):
        return [tensor for item in value for tensor in tensors_in(item)]
    return [value] if isinstance(value, torch.Tensor) else []


def results_of(op, sample):
    def call(**keywords):
        return op.op(sample.input, *sample.args, **sample.kwargs, **keywords)

    with torch.no_grad():
        result = call()
        yield result
        if op.supports_out and tensors_in(result) and "out" not in sample.kwargs:
            outs = tuple(map(torch.empty_like, tensors_in(result)))
            call(out=outs[0] if isinstance(result, torch.Tensor) else outs)
            yield outs
    leaves = [each for each in tensors_in([sample.input, sample.args, [*sample.kwargs.values()]]) if each.requires_grad]
    if leaves:
        results = [each for each in tensors_in(call()) if each.requires_grad]
        yield torch.autograd.grad(results, leaves, [*map(torch.ones_like, results)], allow_unused=True)


def sweep(op, fill):
    ctypes.CDLL(None).mallopt(M_PERTURB, 0x100 | (fill ^ 0xFF))
    for seed in (random.seed, numpy.random.seed, torch.default_generator.manual_seed):
        seed(0)
    digest, calls = hashlib.md5(), 0
    differentiable = op.supports_autograd and torch.float32 in op.supported_backward_dtypes("cpu")
    for sample in op.sample_inputs_func(op, "cpu", torch.float32, differentiable):
        try:
            for result in results_of(op, sample):
                calls += 1
                for tensor in tensors_in(result):
                    tensor = tensor.detach().to_dense().resolve_conj().contiguous()
                    if tensor.data_ptr():
                        digest.update(ctypes.string_at(tensor.data_ptr(), tensor.numel() * tensor.element_size()))
        except Exception:
            digest.update(b"refused")
    return calls, digest.hexdigest()


def forked(op, fill):
    reader, writer = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            os.write(writer, json.dumps(sweep(op, fill)).encode())
        finally:
            os._exit(0)
    os.close(writer)
    with open(reader) as answer:
        text = answer.read()
    os.waitpid(child, 0)
    return tuple(json.loads(text)) if text else (0, "died")


def main():
    warnings.simplefilter("ignore")
    answers = [(op.name, [forked(op, fill) for fill in FILLS]) for op in load_operators()]
    print(json.dumps({"calls": sum(each[0][0] for _, each in answers),
                      "differing": sorted({name for name, each in answers if len(set(each)) > 1})}))


if __name__ == "__main__":
    main()
