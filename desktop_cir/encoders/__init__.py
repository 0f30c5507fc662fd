"""Pixels or text to vectors: the model store, and a runtime each for CPUs and GPUs."""

import os

# These libraries read their switches once, on import, and report usage unless told not to.
os.environ.update(
    ORT_DISABLE_TELEMETRY="1",
    HF_HUB_DISABLE_TELEMETRY="1",
    HF_HUB_DISABLE_IMPLICIT_TOKEN="1",
    HF_XET_TELEMETRY_ENABLED="0",
)
