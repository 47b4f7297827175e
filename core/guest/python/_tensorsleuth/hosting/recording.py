"""Starts capturing, in a run's own process and in its workers alike."""
from __future__ import annotations

import os

import tensorsleuth

from ..capture import library_imports, library_output
from ..capture.answers import Answers
from ..capture.recorder import Recorder
from ..capture.suite_recorder import SuiteRecorder
from ..wire.conditions import Program


def start(workspace: str, program: Program) -> Recorder:
    blob_folder = os.path.join(workspace, "blobs")
    recorder = (SuiteRecorder if program.is_suite else Recorder)(blob_folder)
    library_imports.exempt()
    library_output.install(recorder)
    tensorsleuth._record = recorder.record_probe
    tensorsleuth._record_with_answer = Answers(recorder, blob_folder).record_probe
    return recorder
