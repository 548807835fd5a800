"""Handing a problem to PlanSys2."""

import threading
from typing import Any

from whose.errors import InputError, ModelError, UnreachableError

_PATIENCE_SECONDS = 10


class ProblemExpert:
    """It waits for answers, so it is not called on the thread that spins the node."""

    def __init__(self, node: Any) -> None:
        try:
            from plansys2_msgs.srv import AddProblem, ClearProblemKnowledge
        except ImportError as error:
            raise ModelError(f"PlanSys2 is not there ({error}); install it, or leave out plansys2:=true") from error
        self._clear = node.create_client(ClearProblemKnowledge, "problem_expert/clear_problem_knowledge")
        self._add = node.create_client(AddProblem, "problem_expert/add_problem")

    def replace_problem(self, problem: str) -> None:
        """It would add the new facts to the old ones, by which the robot is in two places."""
        self.clear()
        _call(self._add, problem=problem)

    def clear(self) -> None:
        _call(self._clear)


def _call(client: Any, **fields: str) -> None:
    silence = UnreachableError(f"{client.srv_name} does not answer; start PlanSys2, then ask again on whose/plan")
    if not client.wait_for_service(_PATIENCE_SECONDS):
        raise silence
    answered, answer = threading.Event(), client.call_async(client.srv_type.Request(**fields))
    answer.add_done_callback(lambda _: answered.set())
    if not answered.wait(_PATIENCE_SECONDS):
        client.remove_pending_request(answer)
        raise silence
    if not answer.result().success:
        raise InputError(f"{client.srv_name} refused ({answer.result().error_info}); give both nodes the same domain")
