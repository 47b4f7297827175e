"""Chooses what a process watches besides its captures. Few runs watch anything, so it imports only what they need."""
from __future__ import annotations

import os

from ..capture.instrument import Extension
from ..capture.recorder import Recorder
from ..compiled import switch
from ..pins.uses import Uses
from ..process import native
from ..watches import sites
from ..wire import channel
from ..wire.conditions import Conditions, StepWatch


def _watch_operators(kind: str, audits_threads: bool, workspace: str, blob_folder: str) -> None:
    from ..watches import audit, dispatch, tags

    if kind == "tags":
        dispatch.intercept(tags.TagWatch())
    elif kind == "recording":
        dispatch.intercept(audit.Recording(workspace, blob_folder))
    elif audits_threads:
        dispatch.intercept(audit.ThreadAudit())
    else:
        dispatch.intercept(audit.ReplayAudit(workspace, blob_folder))


def _watch_steps(watch: StepWatch, audits_threads: bool, run_folder: str, recorder: Recorder) -> list[Extension]:
    workspace = os.path.dirname(os.path.dirname(run_folder))
    blob_folder = os.path.join(workspace, "blobs")
    if watch["of"] == "timeline":
        from ..timeline.start import start

        return start(run_folder, blob_folder, watch, recorder)
    if channel.in_run_process():
        _watch_operators(watch["of"], audits_threads, workspace, blob_folder)
    return []


@native.heap_paused()
def install(conditions: Conditions, run_folder: str, uses: Uses, recorder: Recorder) -> list[Extension]:
    """Returns the rewritings of the user's code that the watches need."""
    steps, outputs, selected = conditions["step_watch"], conditions["output_watch"], conditions["selected_sites"]
    rewritings: list[Extension] = []
    recorder.names_blocks = bool(selected)
    if conditions["is_pinned"]:
        switch.install(conditions)
    if uses.cause == "rng":
        from ..watches.draws import FirstDraws

        sites.listeners.append(FirstDraws(uses).enter_line)
    elif uses.cause in ("hash-seed", "addresses"):
        from ..watches.set_orders import SetOrders

        rewritings.append(SetOrders(uses))
    if steps:
        levels = conditions["levels"]
        rewritings += _watch_steps(steps, levels["threads"] > 1 and not levels["cpu-features"], run_folder, recorder)
    elif outputs and selected:
        from ..watches.block_calls import BlockCallWatch
        from ..watches.outputs import OutputWatch

        rewritings += [BlockCallWatch(selected[0]), OutputWatch(outputs["clear_at"])]
    return rewritings
