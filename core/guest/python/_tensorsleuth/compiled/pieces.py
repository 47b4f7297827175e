"""Cuts pieces out of one of Dynamo's graphs. Each is a graph too, whose nodes keep their names and lines."""
from __future__ import annotations

import sys
from typing import Any, NamedTuple

from ..capture.values import is_tensor
from ..watches.dispatch import tensors_in
from .invocation import Invocation, has_drawn_since, is_plain, plain_name, random_state


class Piece(NamedTuple):
    graph: Any
    call: Invocation


def _new_graph() -> Any:
    return sys.modules["torch"].fx.Graph()


def _module_of(root: Any, graph: Any) -> Any:
    return sys.modules["torch"].fx.GraphModule(root, graph)


def copy_of(module: Any) -> Any:
    """A backend may change the graph that it is given."""
    graph = _new_graph()
    graph.output(graph.graph_copy(module.graph, {}))
    return _module_of(module, graph)


def placeholders_of(module: Any) -> list[Any]:
    return [node for node in module.graph.nodes if node.op == "placeholder"]


def names_of(nodes: list[Any]) -> list[str]:
    names = [plain_name(node) for node in nodes]
    return names if len(set(names)) == len(names) else [node.name for node in nodes]


def steps_of(module: Any) -> list[Any]:
    return [node for node in module.graph.nodes if node.op.startswith("call_")]


def name_of(node: Any) -> str:
    return str(getattr(node.target, "_qualified_op_name", None) or getattr(node.target, "_name", None)
               or getattr(node.target, "__name__", node.target))


def _gives_tensors(node: Any) -> bool:
    return bool(tensors_in(node.meta.get("example_value")))


class Stepper:
    """Runs a graph eagerly, a node at a time, in the setting of its call."""

    def __init__(self, piece: Piece) -> None:
        self._interpreter = sys.modules["torch"].fx.Interpreter(piece.graph, garbage_collect_values=False)
        self.values: dict[Any, Any] = dict(zip(placeholders_of(piece.graph), piece.call.fresh_inputs()[0]))
        self._interpreter.env = self.values

    def arguments_of(self, node: Any) -> tuple[Any, Any]:
        arguments, keywords = self._interpreter.fetch_args_kwargs_from_env(node)
        return arguments, keywords

    def run(self, node: Any) -> Any:
        if node not in self.values:
            self.values[node] = self._interpreter.run_node(node)
        return self.values[node]


def beginning_of(piece: Piece, last: Any) -> Piece:
    """Up to that node. It gives out what the rest would read, and no more, so that the same nodes can be fused."""
    nodes = list(piece.graph.graph.nodes)
    end = nodes.index(last) + 1
    kept = nodes[:end] + [node for node in nodes[end:] if node.op == "placeholder" or (
        name_of(node) == "_exit_autocast" and node.args[0] in nodes[:end])]
    graph = _new_graph()
    copies: dict[Any, Any] = {}
    for node in kept:
        copies[node] = graph.node_copy(node, copies.__getitem__)
    graph.output(tuple(copies[node] for node in kept if node.op != "placeholder" and _gives_tensors(node)
                       and any(user not in copies for user in node.users)))
    return Piece(_module_of(piece.graph, graph), piece.call)


def end_of(piece: Piece, first: Any) -> Piece | None:
    """From that node on, with what eager computed before as its inputs. None if one of those is no plain value."""
    nodes = list(piece.graph.graph.nodes)
    start = nodes.index(first)
    kept = [node for node in nodes[start:-1] if node.op != "placeholder"]
    needed = list({source: None for node in kept for source in node.all_input_nodes if source not in kept})
    with piece.call.setting():
        stepper = Stepper(piece)
        for node in nodes[:start]:
            stepper.run(node)
        if not all(is_plain(stepper.values[node]) for node in needed):
            return None
        call = Invocation(names_of(needed), [stepper.values[node] for node in needed])
    call.goes_backward = piece.call.goes_backward
    graph = _new_graph()
    copies = {node: graph.placeholder(name) for node, name in zip(needed, call.names)}
    for node in kept:
        copies[node] = graph.node_copy(node, copies.__getitem__)
    graph.output(tuple(copies[node] for node in nodes[-1].all_input_nodes if node in kept))
    return Piece(_module_of(piece.graph, graph), call)


def without_draws(piece: Piece) -> Piece:
    """What a random operator gives becomes an input, and what it reads an output. So nothing is left to chance."""
    graph, nodes = _new_graph(), list(piece.graph.graph.nodes)
    copies = {node: graph.node_copy(node) for node in placeholders_of(piece.graph)}
    first_step = graph.output(())
    names, read = list(piece.call.names), []

    def new_input(value: Any) -> Any:
        if not is_tensor(value):
            return tuple(map(new_input, value)) if isinstance(value, (list, tuple)) else value
        names.append(f"drawn_{len(names)}")
        inputs.append(value.clone())
        with graph.inserting_before(first_step):
            return graph.placeholder(names[-1])

    with piece.call.setting():
        stepper, inputs = Stepper(piece), piece.call.fresh_inputs()[0]
        for node in (each for each in nodes[:-1] if each.op != "placeholder"):
            state = random_state()
            value = stepper.run(node)
            if not has_drawn_since(state):
                copies[node] = graph.node_copy(node, copies.__getitem__)
                continue
            sources = [each for each in node.all_input_nodes if is_tensor(stepper.values[each])]
            read += [graph.call_method("clone", (copies[each],)) for each in sources if each.op != "placeholder"]
            for each in read:
                each.meta.setdefault("example_value", value)
            written = [each for each in sources if stepper.values[each] is value]
            copies[node] = graph.call_method("copy_", (copies[written[0]], new_input(value))) if written else new_input(
                value)
    with piece.call.setting():
        call = Invocation(names, inputs)
    call.goes_backward = piece.call.goes_backward
    graph.erase_node(first_step)
    graph.output((*sys.modules["torch"].fx.node.map_arg(nodes[-1].args[0], copies.__getitem__), *read))
    return Piece(_module_of(piece.graph, graph), call)
