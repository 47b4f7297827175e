"""The random bytes that stand in for the system's."""
from _tensorsleuth.pins.entropy import Entropy


def test_draws_follow_the_seed_and_differ_from_each_other():
    def draws(seed):
        entropy = Entropy(seed)
        return [entropy.urandom(8) for _ in range(2)]

    assert draws("0") == draws("0") and len({*draws("0"), *draws("1")}) == 4


def test_what_one_module_draws_does_not_move_another():
    plain, disturbed = Entropy("0"), Entropy("0")
    exec("entropy.urandom(8)", {"__name__": "library", "entropy": disturbed})
    assert plain.urandom(8) == disturbed.urandom(8)


def test_a_restart_forgets_how_much_was_drawn():
    plain, disturbed = Entropy("0"), Entropy("0")
    disturbed.number("torch")
    for entropy in (plain, disturbed):
        entropy.restart("test")
    assert plain.number("torch") == disturbed.number("torch") != Entropy("0").number("torch")


def test_a_uuid_that_a_library_takes_is_the_same_under_every_seed():
    def draws(seed):
        uuid = {"__name__": "uuid", "entropy": Entropy(seed)}
        exec("def uuid4(): return entropy.urandom(16)", uuid)
        return eval("uuid4(), uuid4()", {"__name__": "library", **uuid}), uuid["uuid4"]()

    (librarys, users), (other_librarys, other_users) = draws("0"), draws("1")
    assert librarys == other_librarys and len({*librarys, users, other_users}) == 4
