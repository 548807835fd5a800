"""The known things, with a classifier for each category."""

from collections import Counter
from collections.abc import Mapping

from whose.perception.gallery import Gallery
from whose.perception.geometry import Floats, Views
from whose.perception.things.likeness import Likeness

_MOST_IN_ONE = 16
"""Things in one classifier. The time to fit one grows with the square of its views."""


class Instances:
    """Each is built when it is first needed and again when its things have changed."""

    def __init__(self, gallery: Gallery) -> None:
        self.gallery = gallery
        self._built: dict[tuple[str, int], Likeness] = {}

    def distances(self, views: Views, categories: Mapping[str, str]) -> dict[str, float]:
        """To each of the things whose `categories` are given, by id."""
        return {item: d for each in self._classifiers(categories) for item, d in each.distances(views).items()}

    def distances_of_one(self, view: Floats, categories: Mapping[str, str]) -> dict[str, float]:
        return {item: d for each in self._classifiers(categories) for item, d in each.distances_of_one(view).items()}

    def _classifiers(self, categories: Mapping[str, str]) -> list[Likeness]:
        groups: dict[tuple[str, int], dict[str, Floats]] = {}
        counts: Counter[str] = Counter()
        for item in sorted(categories.keys() & self.gallery.views.keys()):
            category = categories[item]
            groups.setdefault((category, counts[category] // _MOST_IN_ONE), {})[item] = self.gallery.views[item]
            counts[category] += 1
        return [self._likeness(*group) for group in groups.items()]

    def _likeness(self, group: tuple[str, int], known: dict[str, Floats]) -> Likeness:
        built = self._built.get(group)
        if not built or built.known.keys() != known.keys() or any(built.known[i] is not known[i] for i in known):
            built = self._built[group] = Likeness(known)
        return built
