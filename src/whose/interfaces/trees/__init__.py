"""py_trees behaviours that take a command from the words to the last report."""

from whose.knowledge.extras import needing

with needing("trees"):
    from whose.interfaces.trees.behaviours import (
        AskBack,
        Claim,
        Listen,
        MakePlan,
        Perform,
        Report,
        Resolve,
        StillWanted,
    )
    from whose.interfaces.trees.mission import Mission
    from whose.interfaces.trees.tree import UntilOver, errand_tree

__all__ = [
    "AskBack",
    "Claim",
    "Listen",
    "MakePlan",
    "Mission",
    "Perform",
    "Report",
    "Resolve",
    "StillWanted",
    "UntilOver",
    "errand_tree",
]
