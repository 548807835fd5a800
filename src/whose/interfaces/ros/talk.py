"""Heard text in; replies, goals and events out."""

import json
from collections.abc import Callable

import msgspec
from geometry_msgs.msg import PoseStamped

from whose import KnowledgeBase, Reply
from whose.interfaces.ros import forms
from whose.interfaces.ros.wires import Wires, read
from whose.ontology.documents import to_json
from whose.ontology.values import Goal
from whose.query.own_voice import OwnVoice


class _Heard(msgspec.Struct):
    """A recogniser may add fields of its own."""

    text: str
    speaker: str | None = None
    at: str | float | None = None
    request: str | None = None
    lasts: str | None = None


class Talk:
    def __init__(self, wires: Wires, kb: KnowledgeBase) -> None:
        self._wires, self._kb, self._voice = wires, kb, OwnVoice()
        self.listeners: list[Callable[[Reply], object]] = []
        self.say, self._reply = wires.text_out("say"), wires.json_out("reply")
        self._event, self._goal = wires.json_out("event"), wires.json_out("goal")
        self._goal_pose = wires.out("goal_pose", PoseStamped)
        # Other nodes speak through this topic too, with the same voice.
        wires.text_in("say", self._voice.says)
        wires.text_in("heard", self._hear)

    def head_for(self, goal: Goal) -> None:
        if goal.pose:
            self._goal_pose(forms.pose(goal.pose, self._wires.header()))

    def _hear(self, message: str) -> None:
        heard = read(message, _Heard, "text")
        if not (text := self._voice.besides(heard.text.strip())):
            return
        reply = self._kb.ask_or_defer(
            text, speaker=heard.speaker, at=heard.at, request=heard.request, lasts=heard.lasts
        )
        if isinstance(reply, Reply):
            self._give(reply, text, heard)
        else:  # A look at the scene takes seconds, in which a "stop" must be heard.
            self._wires.later("heard", lambda: self._give(reply(), text, heard))

    def _give(self, reply: Reply, text: str, heard: _Heard) -> None:
        # The most urgent goes first.
        if reply.event:
            self._event(reply.event)
        for position, goal in enumerate(reply.goals):
            self._goal({"id": reply.goal_ids[position] if reply.goal_ids else None, **json.loads(to_json(goal))})
        if reply.goals:
            self.head_for(reply.goals[0])
        self._voice.says(reply.say, reply.options)
        self.say(reply.say)
        self._reply({**vars(reply), "heard": text, "request": heard.request})
        for listener in self.listeners:
            listener(reply)
