"""Where a run crashed, and a library's faulty call cut out of its program."""
import shutil

import pytest

MODEL = """
    import torch
    torch.manual_seed(0)
    net = torch.nn.Sequential(torch.nn.Linear(8, %d), torch.nn.ReLU(), torch.nn.Linear(%d, 6))
    features = net(torch.randn(9, 8)).detach()
    design = features * torch.tensor([1, 0, 1, 1, 1, 1])
    fitted = torch.linalg.lstsq(design, features[:, :2]).solution
    print("fit", (design @ fitted).mean().item(), fitted)
"""


def test_a_crash_in_python_has_its_line_and_both_stacks(sleuth):
    result = sleuth.script("""
        import ctypes, threading
        threading.Thread(target=threading.Event().wait, daemon=True).start()
        def read(address):
            return ctypes.string_at(address)
        print(read(8))
    """)
    assert result.json["runs"][0]["outcome"]["line"] == 4 and "crashed with SIGSEGV at repro.py:4" in result.reason
    crash = result.json["crash"]
    assert [frame["function"] for frame in crash["python_stack"]][:3] == ["string_at", "read", "<module>"]
    assert any("_ctypes" in frame["module"] for frame in crash["native_stack"])


def test_a_crash_of_a_program_has_its_line(sleuth):
    if not shutil.which("g++"):
        pytest.skip("needs g++")
    sleuth.write("repro.cpp", "int main(int count, char**) {\n    int zero = count - 1;\n    return 7 / zero;\n}\n")
    result = sleuth.run("repro.cpp", python=None)
    assert "crashed with SIGFPE at repro.cpp:3" in result.reason and result.json["crash"]["line"] == 3, result


@pytest.mark.parametrize("width", [16, pytest.param(700_000, marks=pytest.mark.slow, id="ten million parameters")])
def test_a_librarys_faulty_call_is_cut_out_for_the_bug_report(sleuth, width):
    sleuth.needs_torch((1, 13), below=(2, 0))
    result = sleuth.script(MODEL % (width, width), "-o", "report.md")
    report = (sleuth.folder / "report.md").read_text()
    assert report.startswith("### Describe the bug\n\nThis script shows the fault alone"), result
    script = report.partition("```python\n")[2].partition("```")[0]
    assert len(script.splitlines()) <= 15 and "linalg_lstsq" in script and "Linear" not in script
    assert sleuth.script(script, "--no-origin").json["groups"][0]["cause"] == "uninitialized"
