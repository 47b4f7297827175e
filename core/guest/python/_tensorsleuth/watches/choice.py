"""Chooses what a run watches besides its captures."""
from __future__ import annotations

import os

from ..capture.instrument import Extension
from ..capture.recorder import Recorder
from ..wire.conditions import Conditions
from . import audit, dispatch
from .assignments import AssignmentWatch
from .block_calls import BlockCallWatch
from .non_finite import NonFiniteWatch
from .operators import OperatorWatch
from .outputs import OutputWatch
from .steps import StepLog


def install(conditions: Conditions, workspace: str, recorder: Recorder) -> list[Extension]:
    """Returns the rewritings of the user's code that the watches need."""
    steps, outputs, sites = conditions["step_watch"], conditions["output_watch"], conditions["selected_sites"]
    if steps is None:
        return [BlockCallWatch(sites[0]), OutputWatch(outputs["clear_at"])] if outputs and sites else []
    blob_folder = os.path.join(workspace, "blobs")
    log = StepLog(blob_folder, steps["keeps_values"])
    if steps["of"] == "assignments":
        return [AssignmentWatch(log)]
    if steps["of"] == "operators":
        dispatch.intercept(OperatorWatch(log, blob_folder, steps["stop_at"]))
    elif steps["of"] == "non-finite":
        watch = NonFiniteWatch()
        recorder.listeners.append(watch.captured)
        dispatch.intercept(watch)
    elif steps["of"] == "recording":
        dispatch.intercept(audit.Recording(workspace, blob_folder))
    elif conditions["levels"]["cpu-features"]:
        dispatch.intercept(audit.ReplayAudit(workspace, blob_folder))
    else:
        dispatch.intercept(audit.ThreadAudit())
    return []
