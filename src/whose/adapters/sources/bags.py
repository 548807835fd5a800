"""A ROS 1 or ROS 2 bag, or an MCAP file, as a recording."""

import logging
from contextlib import closing
from pathlib import Path

from whose.adapters.ros import bag_files, choosing
from whose.adapters.ros.bag_files import Topic
from whose.adapters.ros.clocks import MILLISECOND, Clock, is_a_date
from whose.adapters.ros.rig import Rig
from whose.adapters.sources.bag_paths import BagPath
from whose.adapters.sources.frames import Shots
from whose.adapters.sources.source import Source
from whose.errors import InputError
from whose.ontology.times import Milliseconds

_log = logging.getLogger(__name__)


class Bag(Source):
    def __init__(self, bag: BagPath, start: Milliseconds | None) -> None:
        self._files, self._map = bag.files, bag.map
        # Unpacking them all just to look would take as long as watching them.
        surveyed = bag.files[:1] if bag_files.is_compressed(bag.files[0]) else bag.files
        topics = _topics_in(surveyed)
        self._roles = choosing.roles_of(list(topics.values()), str(bag.path), bag.camera, bag.depth)
        self._topics = {role: topic for topic, roles in self._roles.items() for role in roles}
        pictures = topics[self._topics["picture"]]
        start = _start(pictures, surveyed[-1]) if start is None else start
        super().__init__(str(bag.path), start, pictures.count if surveyed == bag.files else None)

    def _shots(self) -> Shots:
        rig = Rig(self._topics, self._map, Clock(self.start))
        for path in self._files:
            try:
                with bag_files.opened(path) as file, closing(file.messages(self._roles)) as messages:
                    for topic, message in messages:
                        for role in self._roles[topic]:
                            yield from rig.take(role, message)
            except (InputError, OSError) as error:
                _log.warning("Passed over a part of %s: %s.", self.name, error)
        yield from rig.rest()


def _topics_in(files: list[Path]) -> dict[str, Topic]:
    topics: dict[str, Topic] = {}
    problems = []
    for path in files:
        try:
            with bag_files.opened(path) as file:
                for topic in file.topics():
                    if (known := topics.setdefault(topic.name, topic)) is not topic:
                        known.count, known.ends = known.count + topic.count, topic.ends
        except InputError as error:
            problems.append(error)
    if problems and not topics:
        raise problems[0]
    return topics


def _start(pictures: Topic, last_file: Path) -> Milliseconds:
    """A simulator's bag has no date in it. Like a video, it ended when its file was last changed."""
    first = pictures.first
    for moment in (first.stamp, first.arrived):
        if is_a_date(moment):
            return moment // MILLISECOND
    return max(last_file.stat().st_mtime_ns - (pictures.ends - first.arrived), 0) // MILLISECOND
