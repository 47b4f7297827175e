"""Which libraries are reported to keep memory out of the fills' reach."""
from types import SimpleNamespace

from _tensorsleuth.pins import pools


def arrow(backend):
    return SimpleNamespace(default_memory_pool=lambda: SimpleNamespace(backend_name=backend))


def test_a_pool_counts_only_if_it_is_in_use():
    assert list(pools.in_use({"pyarrow": arrow("mimalloc"), "jax": object()})) == ["Arrow", "JAX"]
    assert list(pools.in_use({"pyarrow": arrow("system"), "jax": None})) == []


def test_a_namesake_is_no_pool():
    assert list(pools.in_use({"pyarrow": object(), "torch": object()})) == []
