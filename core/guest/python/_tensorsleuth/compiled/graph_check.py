"""Holds each call of each compiled graph against the same graph run eagerly, on the same inputs.

The script goes on from the eager result. So no difference is magnified by later steps, and the run as a whole shows
whether Dynamo's graphs do what the script's own code does.
"""
from __future__ import annotations

import contextlib
import functools
import sys
from typing import Any, Callable

from ..capture.values import is_tensor
from ..process import user_code
from ..watches.dispatch import tensors_in
from ..wire import events
from . import custom_operators, cut_out, lines, pieces
from .invocation import Invocation, has_drawn_since, is_plain, random_state, results_of, storage_of
from .judging import Results, Wrong
from .pieces import Piece
from .trials import CannotCompile, Compiler, verdict_on

# Whoever has more should mend these first.
_MOST_FAULTS = 3
# Each holds a copy of its inputs, parameters included, until the script goes backward through it.
_MOST_CALLS_KEPT = 8

_seen = functools.lru_cache(maxsize=None)(events.compiled_sighting)
_unchecked = functools.lru_cache(maxsize=None)(events.compiled_unchecked)


def _obstacle_in(graph: Any) -> str:
    if any(node.op == "call_module" for node in graph.graph.nodes) or any(True for _ in graph.parameters()):
        return "this torch keeps whole modules in its graphs, as those before 2.5 do"
    if not hasattr(sys.modules["torch"], "get_autocast_dtype"):
        return "this torch is older than 2.5"
    if any("c10d" in pieces.name_of(node) for node in pieces.steps_of(graph)):
        return "a graph talks to other ranks"
    return ""


def _sharing(results: Results) -> dict[str, str]:
    """For each result, the last one that has the same memory. The inputs come last."""
    owners = {storage_of(tensor): name for name, tensor in results.items()}
    return {name: owners[storage_of(tensor)] for name, tensor in results.items() if storage_of(tensor)}


class _GraphCheck:
    def __init__(self, all_checks: GraphChecks, graph: Any, compiled: Any, compiler: Compiler) -> None:
        self._all, self._graph, self._compiled, self._compiler = all_checks, graph, compiled, compiler
        self._names = pieces.names_of(pieces.placeholders_of(graph))
        self._calls = 0
        self._called_at = events.NOWHERE
        self._is_done = False
        # By the number of the call, each with whether it drew random numbers.
        self._awaiting_backward: dict[int, tuple[Piece, bool]] = {}
        self._compiled_without_draws: Any = None

    def __call__(self, *inputs: Any) -> Any:
        if not all(map(is_plain, inputs)):
            return _run_unchecked("a graph takes a sparse tensor, a subclass or an object", self._compiled, *inputs)
        if self._is_done:
            return self._graph(*inputs)
        self._calls += 1
        self._called_at = user_code.current_line()
        piece, state = Piece(self._graph, Invocation(self._names, inputs)), random_state()
        outputs = self._graph(*inputs)
        draws = has_drawn_since(state)
        self._check(piece, draws, results_of(outputs, self._names, inputs))
        results = [each for each in tensors_in(outputs) if each.grad_fn is not None]
        if results:
            self._awaiting_backward[self._calls] = piece, draws
            self._awaiting_backward.pop(self._calls - _MOST_CALLS_KEPT, None)
        for result in results:
            result.register_hook(functools.partial(self._check_gradients, self._calls))
        return outputs

    def _check_gradients(self, number: int, _: Any) -> None:
        if number in self._awaiting_backward and not self._is_done:
            piece, draws = self._awaiting_backward.pop(number)
            piece.call.goes_backward = True
            self._check(piece, draws)

    def _check(self, piece: Piece, draws: bool, eager: Results | None = None) -> None:
        compiled = self._compiled
        with Compiler.at_work():
            try:
                if draws:
                    _seen("random")
                    piece, eager = pieces.without_draws(piece), None
                    compiled = self._compiled_without_draws = (self._compiled_without_draws
                                                               or self._compiler.compile(piece.graph))
                wrong = verdict_on(piece, compiled, eager, _seen)
                self._is_done = wrong is not None
                if wrong and verdict_on(piece, piece.graph):
                    _unchecked("a graph gives another result each time, even when it is run eagerly")
                elif wrong:
                    self._report(piece, wrong)
                elif eager and self._calls == 1:
                    self._compare_sharing(piece, eager)
            except CannotCompile as error:
                self._is_done = True
                _unchecked(f"a graph does not compile without its random operators: {error}")
            except Exception as error:  # It must not become the script's.
                _unchecked(f"a graph could not be run again: {type(error).__name__}: " + str(error).partition("\n")[0])

    def _compare_sharing(self, piece: Piece, eager: Results) -> None:
        """Equal values may still part later, when the script writes to one of two results that should be apart."""
        theirs, ours = _sharing(eager), _sharing(piece.call.run(self._compiled))
        for name in (each for each in theirs if each in ours and theirs[each] != ours[each]):
            other = (ours[name] if theirs[name] == name else theirs[name]).replace(", afterwards,", "")
            what = (f"{name} shares its memory with {other}, and eager's does not" if theirs[name] == name
                    else f"{name} has memory of its own, and eager's shares it with {other}")
            results = [each for each in list(self._graph.graph.nodes)[-1].args[0]
                       if each is not None and is_tensor(each.meta.get("example_value"))]
            node = results[list(eager).index(name)]
            events.miscompilation(self._all.new_number(), "" if self._compiler.name != "inductor" else "Inductor", what,
                                  self._place_of(node), pieces.name_of(node), is_latent=True)
            return

    def _report(self, piece: Piece, wrong: Wrong) -> None:
        """Each step is reported as it is made, since the next may crash or run out of time."""
        self._all.faults += 1
        report = functools.partial(events.miscompilation, self._all.new_number())
        report("", f"{wrong.name} {wrong.how}")
        if self._all.faults > _MOST_FAULTS:
            return
        untruth = custom_operators.first_untruth(piece, self._calls == 1)
        if untruth:
            report("operator", untruth.what, self._place_of(untruth.node), pieces.name_of(untruth.node),
                   is_users=untruth.is_users)
            return
        first = self._compiler.first_wrong_step(piece)
        if not first:
            report(self._compiler.stage_of(piece), f"{wrong.name} {wrong.how}")
            return
        node, wrong = first
        beginning = pieces.beginning_of(piece, node)
        found = (self._compiler.stage_of(beginning), f"{wrong.name} {wrong.how}", self._place_of(node),
                 pieces.name_of(node))
        report(*found)
        end = self._compiler.shortest_end(beginning) if self._all.cuts_out else None
        if end:
            with contextlib.suppress(cut_out.CannotWrite):
                report(*found, script=cut_out.script_of(*end, self._compiler))

    def _place_of(self, node: Any) -> events.Place:
        """A node that only a library's code has made is put down to the line that called that."""
        place = lines.line_of(node)
        return place if place != events.NOWHERE else self._called_at


def _run_unchecked(why: str, compiled: Any, *inputs: Any) -> Any:
    _unchecked(why)
    state = random_state()
    outputs = compiled(*inputs)
    if has_drawn_since(state):
        _seen("random")
    return outputs


class GraphChecks:
    def __init__(self, cuts_out: bool) -> None:
        self.cuts_out = cuts_out
        self.faults = self._numbers = 0

    def new_number(self) -> int:
        self._numbers += 1
        return self._numbers

    def __call__(self, graph: Any, compile_graph: Callable[[], Any], backend: Any) -> Any:
        if Compiler.is_at_work:
            return compile_graph()
        if obstacle := _obstacle_in(graph):
            return functools.partial(_run_unchecked, obstacle, compile_graph())
        eager = pieces.copy_of(graph)
        symbol = sys.modules["torch"].SymInt
        is_dynamic = any(isinstance(node.meta.get("example_value"), symbol) for node in pieces.placeholders_of(graph))
        return _GraphCheck(self, eager, compile_graph(), Compiler(backend, is_dynamic)).__call__
