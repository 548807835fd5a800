"""The known things, with a classifier for each category."""

from collections.abc import Mapping

from whose.perception.gallery import Gallery
from whose.perception.geometry import Floats, Views
from whose.perception.likeness import Likeness


class Instances:
    """Each is built when it is first needed and again when its things have changed."""

    def __init__(self, gallery: Gallery) -> None:
        self.gallery = gallery
        self._by_category: dict[str, Likeness] = {}

    def distances(self, views: Views, categories: Mapping[str, str]) -> dict[str, float]:
        """To each of the things whose `categories` are given, by id."""
        groups: dict[str, dict[str, Floats]] = {}
        for item in sorted(categories.keys() & self.gallery.views.keys()):
            groups.setdefault(categories[item], {})[item] = self.gallery.views[item]
        return {item: d for group in groups.items() for item, d in self._likeness(*group).distances(views).items()}

    def _likeness(self, category: str, known: dict[str, Floats]) -> Likeness:
        built = self._by_category.get(category)
        if not built or built.known.keys() != known.keys() or any(built.known[i] is not known[i] for i in known):
            built = self._by_category[category] = Likeness(known)
        return built
