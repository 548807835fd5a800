"""What our own child processes are started with."""

import os
import sys


def child_environment() -> dict[str, str]:
    """Ours, in which the same modules are found from any working folder."""
    return os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
