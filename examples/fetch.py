"""Ann wants her cup, which is no longer where it was last seen. The robot looks, fails, replans and delivers.

It needs: pip install ".[trees,planners]"
"""

import tempfile
import time
from pathlib import Path

from py_trees.common import Status
from py_trees.trees import BehaviourTree

import whose
from whose.interfaces.trees import Mission, Perform, errand_tree

HERE = Path(__file__).parent


class SimulatedRobot(Perform):
    """On a real robot, `act` would start a motion and return RUNNING until that ends."""

    def __init__(self, mission, truly_in):
        super().__init__(mission)
        self.truly_in = truly_in

    def act(self, step):
        print(f"  {step.action}({', '.join(step.arguments)})")
        sought = step.person or step.item
        if step.action in ("pick_up", "hand_over") and self.truly_in[sought] != step.place:
            return "not-there"
        return Status.SUCCESS


with tempfile.TemporaryDirectory() as folder, whose.KnowledgeBase(folder, create=True) as kb:
    kb.ingest(HERE / "sightings.csv")
    kb.set_rooms(HERE / "flat.txt")

    mission = Mission(kb, "tiago", say=lambda words: print("Robot:", words), place="hallway")
    robot = SimulatedRobot(mission, truly_in={"cup-1": "living room", "ann": "bedroom"})
    tree = BehaviourTree(errand_tree(robot, "pyperplan"))
    tree.setup()

    print("Ann: bring me my cup")
    mission.hear("bring me my cup", speaker="ann")
    while tree.root.status not in (Status.SUCCESS, Status.FAILURE):
        tree.tick()
        time.sleep(0.01)
    tree.shutdown()

    print("Ann: where is my cup?")
    print("Robot:", kb.ask("where is my cup?", speaker="ann").say)
