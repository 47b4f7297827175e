"""The rewriting of the code that Inductor generates."""
import sys
import traceback

from _tensorsleuth.compiled import inductor, lines

MODULE = """
cpp_fused_0 = async_compile.cpp_pybinding(['float*'], r'''
    #pragma omp parallel
    { atomic_add(out, 1); }
''')
cpp_fused_1 = async_compile.cpp_pybinding(['float*'], r'''
    #pragma omp parallel
    { auto scratch = std::make_unique<float []>(32LL); }
''')
"""


def test_only_a_kernel_with_atomics_is_held_to_one_thread():
    source, names = inductor.order_atomic_sums(MODULE)
    assert names == {"cpp_fused_0"}
    assert source == MODULE.replace("omp parallel", "omp parallel num_threads(1)", 1)


def test_scratch_arrays_are_aligned_and_still_cleared():
    assert "new (std::align_val_t(64)) float[count]()); }(32LL);" in inductor.align_scratch_arrays(MODULE)


def test_each_call_comes_from_the_line_of_its_last_buffer():
    callers = []

    def note_caller(*_):
        frame = traceback.extract_stack(sys._getframe(1))[-1]
        callers.append((frame.filename, frame.lineno))

    places = {"buf0": ("it's.py", 7), "buf1": ("other.py", 9), "buf2": ("", 0)}
    source = ("def call(x):\n    buf0 = empty_strided_cpu((4, ), (1, ))\n    buf1 = buf0; del buf0\n"
              "    cpp_fused_0(buf1, x)\n    buf2 = empty_strided_cpu((4, ), (1, ))\n")
    variables = {"empty_strided_cpu": note_caller, "cpp_fused_0": note_caller, lines.HOOK_NAME: lines.caller_at}
    exec(compile(lines.mark_calls(source, places.get), "wrapper.py", "exec"), variables)
    variables["call"](None)
    assert callers == [("it's.py", 7), ("other.py", 9), ("wrapper.py", 5)]
