"""Import the yardstick, which lies beside the checkout and is no part of the package."""

import sys
from pathlib import Path

SHARED = Path(__file__).resolve().parents[2] / "shared"
sys.path.insert(0, str(SHARED / "yardstick"))

import baselines  # noqa: E402
import listeners  # noqa: E402
import measure  # noqa: E402

__all__ = ["SHARED", "baselines", "listeners", "measure"]
