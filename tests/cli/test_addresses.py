"""Results that follow where objects lie in memory, beside twins that do not."""
import pytest

ORDER = """
    import numpy as np
    class Layer:
        def __init__(self, size):
            self.size = size
    layers = [Layer(size) for size in range(%d)]
    print(layers[0], id(layers[1]))
    print("sizes", np.array([layer.size for layer in %s]))
"""


@pytest.mark.parametrize("count, ordered", [(6, "set(layers)"), (6, "sorted(layers, key=id)"), (2, "set(layers)")])
def test_an_order_by_address_is_blamed_on_nothing_else(any_sleuth, count, ordered):
    result = any_sleuth.script(ORDER % (count, ordered))
    assert (result.status, {group["cause"] for group in result.json["groups"]}) == (1, {"addresses"}), result


def test_printing_an_address_is_no_finding(sleuth):
    result = sleuth.script(ORDER % (6, "dict.fromkeys(layers)"))
    assert result.verdict == "stable" and "addresses" in result.json["tested"], result
    assert "are masked" in result.notes


@pytest.mark.slow
def test_a_sum_over_a_set_is_rounding_and_hides_no_garbage(sleuth):
    result = sleuth.script("""
        import torch
        parts = {torch.full([2], 1 / (3 + number)) for number in range(40)}
        total = sum(parts)
        del parts
        total[1] += torch.empty(1)[0]
        print("total", total)
    """)
    assert {(group["cause"], group["rounding"]) for group in result.json["groups"]} == {
        ("addresses", True), ("uninitialized", False)}, result
    assert result.elements("total")["uninitialized"] == [1]


def test_with_an_allocator_of_the_users_choice_the_ledger_says_that_they_were_not_varied(sleuth):
    sleuth.environment["PYTHONMALLOC"] = "malloc"
    result = sleuth.script("import numpy as np\nprint('ones', np.ones(2))\n")
    assert result.status == 0 and "factor-addresses" in [entry["code"] for entry in result.json["ledger"]["not_varied"]]
