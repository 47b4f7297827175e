"""pandas' frames, and the plain numbers that a script takes from its tensors."""
import pytest

from conftest import has_module


@pytest.fixture
def with_pandas(any_sleuth):
    if not has_module(any_sleuth.python, "pandas"):
        pytest.skip(f"{any_sleuth.python} has no pandas")
    return any_sleuth


def test_a_row_that_a_print_hides_is_named_by_its_labels_also_in_a_saved_case(with_pandas):
    result = with_pandas.script("""
        import numpy as np
        import pandas as pd
        def main():
            rain = np.empty(200)
            rain[:100] = rain[101:] = 1
            df = pd.DataFrame({"day": range(200), "rain": rain}, index=[f"s{row}" for row in range(200)])
            df["words"] = list(map("{} mm".format, df.rain))[::-1]
            print(df)
        main()
    """, "--save", "case.sleuth")
    assert result.names[-4:] == ["df['day']", "df['rain']", "df['words']", "df.index"]
    assert [result.elements(name).get("uninitialized") for name in result.names[-4:]] == [None, [100], [99], None]
    rain = result.capture("df['rain']")
    assert (rain["column"], rain["title"], rain["findings"][0]["rows"]) == ("'rain'", "column 'rain' of df", ["'s100'"])
    assert rain["findings"][0]["culprit"]["line"] == 4
    again = with_pandas.folder / "again.json"
    saved = with_pandas.command("report", "case.sleuth", "-o", again, report=again)
    assert saved.json["captures"] == result.json["captures"]


def test_frames_that_are_saved_logged_or_left(with_pandas):
    result = with_pandas.script("""
        import logging
        import numpy as np
        import pandas as pd
        def main():
            scores = pd.Series(np.empty(2), index=[10, 20], name="score")
            scores.to_csv("scores.csv")
            means = pd.DataFrame({"a": [1.0]})
            logging.basicConfig(level="INFO")
            logging.info("%s", means)
            return means
        kept = {"same": main(), "other": pd.DataFrame({"b": pd.Categorical(["x"])})}
    """, "--no-origin")
    assert [(capture["name"], capture["role"]) for capture in result.json["captures"]] == [
        ("scores.values", "saved"), ("scores.index", "saved"), ("means['a']", "printed"),
        ("kept['other']['b']", "leftover")]
    assert "row 10, column 'score' is 0" in result.stdout, result


def test_what_lies_behind_a_healthy_frame_is_no_finding(with_pandas):
    result = with_pandas.script("""
        import numpy as np
        import pandas as pd
        class Model:
            pass
        counts = np.empty(2, "int64")
        counts[0] = 1
        df = pd.DataFrame({"count": pd.arrays.IntegerArray(counts, np.array([False, True])), "object": [Model(), None],
                           "when": pd.date_range("2020", periods=2, tz="UTC"), "tags": [{"a", "b", "c"}, np.ones(2)],
                           "span": pd.interval_range(0, 2), "text": pd.array(["a", None], "string")})
        df = df.set_index(["text", "span"], drop=False)
        print(df[["count", "when"]])
        df.assign(scratch=np.empty(2)).to_csv("counts.csv", columns=["count"])
    """)
    assert result.verdict == "stable" and "could not be tested" not in result.notes, result
    assert "df['tags']" in result.names and "df.index.get_level_values(1)" in result.names


def test_numbers_keep_their_digits_and_leave_the_tensors_their_names(any_sleuth):
    result = any_sleuth.script("""
        import logging
        import numpy as np
        import torch
        logging.basicConfig(level="INFO")
        loss = torch.ones(())
        for step in range(2):
            print("loss", loss.item(), step)
        faint = torch.from_numpy(np.empty(1, "uint8")).double().sum() * 1e-9
        logging.info("%d: %.2f %.2f", step, float(faint), faint)
        logging.debug("%.2f", loss.item())
        print(torch.ones(2, 3).tolist())
    """, "--no-origin")
    assert result.names == ["loss (number)", "loss (number)#2", "float(faint)", "faint (number)",
                            "torch.ones(2, 3).tolist()", "loss", "faint"]
    assert (result.elements("float(faint)"), result.run_findings) == ({"uninitialized": [0]}, set())
    assert result.capture("torch.ones(2, 3).tolist()")["shape"] == [2, 3]
    assert result.capture("loss (number)#2")["title"] == "loss, 2nd time"


def test_the_numbers_in_a_checkpoint(any_sleuth):
    result = any_sleuth.script("""
        import torch
        def main():
            losses = torch.empty(4)
            losses[:3] = 1
            torch.save({"w": torch.ones(1), "epoch": 3, "history": {"losses": losses.tolist()}}, "last.pt")
        main()
    """)
    by_title = {capture["title"]: result.elements(capture["name"]) for capture in result.json["captures"]}
    assert by_title == {"w": {}, "epoch": {}, "history.losses": {"uninitialized": [3]}}
    assert result.json["groups"][0]["culprit"]["line"] == 3


@pytest.mark.parametrize("ending, status", [
    ("print('mean', float(buffer[:1].mean()))", 0),
    ("mean = buffer[:1].sum().item() / 1\nprint(f'{mean:.2f}')", 0),
    ("print('done', len(buffer), int(os.environ.get('EPOCHS', '2')))", 1),
    ("json.dump({'rate': 0.1}, open('settings.json', 'w'))", 1),
], ids=["a conversion", "a variable", "done", "settings"])
def test_leftovers_are_scratch_only_if_a_number_from_an_array_is_shown(sleuth, ending, status):
    result = sleuth.script(f"import json, os\nimport numpy as np\nbuffer = np.empty(2)\nbuffer[0] = 1\n{ending}\n",
                           "--no-origin")
    assert (result.status, len(result.capture("buffer")["noted"])) == (status, 1 - status), result


def test_numbers_past_the_limit_are_still_compared(sleuth):
    result = sleuth.script("""
        import numpy as np
        for step in range(1100):
            print(f"{(np.empty(1, 'uint8') if step == 1050 else np.zeros(1)).item() * 1e-9:.1f}")
    """, "--no-origin")
    assert result.names[-1].endswith("(the other numbers)")
    assert set(result.elements(result.names[-1])) == {"uninitialized"}


def test_a_file_of_answers_goes_to_the_one_array_beside_numbers(sleuth):
    np = pytest.importorskip("numpy")
    np.save(sleuth.folder / "right.npy", np.ones(2))
    result = sleuth.script("import numpy as np\nout = np.ones(2)\nprint(out, out.sum().item())\n",
                           "--expected", "right.npy")
    assert result.verdict == "stable" and "expected" in result.capture("out"), result
