"""From sound to timed words and phones."""

import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # onnxruntime phones home unless told before its import.
