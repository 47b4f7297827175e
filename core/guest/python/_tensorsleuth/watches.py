"""Chooses what a run watches besides its captures."""
from __future__ import annotations

import os
from typing import Any

from . import audit, dispatch
from .assignments import AssignmentWatch
from .instrument import Extension
from .non_finite import NonFiniteWatch
from .operators import OperatorWatch
from .outputs import OutputWatch
from .recorder import Recorder
from .steps import StepLog


def install(conditions: dict[str, Any], workspace: str, recorder: Recorder) -> Extension | None:
    """Returns the rewriting of the user's code that the watch needs, if any."""
    steps = conditions["steps"]
    if steps is None:
        return None if conditions["outputs"] is None else OutputWatch(conditions["outputs"]["clear_at"])
    blob_folder = os.path.join(workspace, "blobs")
    log = StepLog(blob_folder, steps["keeps_values"])
    if steps["of"] == "assignments":
        return AssignmentWatch(log)
    if steps["of"] == "operators":
        dispatch.intercept(OperatorWatch(log, blob_folder, steps["stop_at"]))
    elif steps["of"] == "non-finite":
        watch = NonFiniteWatch()
        recorder.listeners.append(watch.captured)
        dispatch.intercept(watch)
    elif steps["of"] == "recording":
        dispatch.intercept(audit.Recording(workspace, blob_folder))
    elif conditions["is_held"]:
        dispatch.intercept(audit.ReplayAudit(workspace, blob_folder))
    else:
        dispatch.intercept(audit.ThreadAudit())
    return None
