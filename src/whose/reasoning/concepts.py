"""Which words fit which things: from what was said, and from how the things look."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import TYPE_CHECKING

from whose.ontology.concepts import COLOURS, UNSEEN, Link, Remark

if TYPE_CHECKING:
    from whose.reasoning.hyperedges import Concept, Look

WORTH_A_GUESS = 0.45

_Remarks = Sequence[Sequence[Remark]]
"""Those of each statement, oldest first."""


def said_of(statements: _Remarks, groups: Mapping[str, Hashable]) -> dict[str, dict[str, Link]]:
    """By item and word. A new colour takes the place of an old one.

    A word that singles a thing out moves on from the others of its group: those of one kind, with the same owners.
    """
    weights: dict[str, dict[str, float]] = defaultdict(dict)
    having: dict[str, set[str]] = defaultdict(set)
    for remarks in statements:
        for item in {each.item for each in remarks if each.holds and each.word in COLOURS}:
            weights[item] = {word: w for word, w in weights[item].items() if not (w and word in COLOURS)}
        for item, word, holds, singles_out in remarks:
            for other in having[word] if singles_out and word not in COLOURS else ():
                if groups.get(other) == groups.get(item) and weights[other][word]:
                    weights[other][word] = max(weights[other][word] / 2, 0.01)
            weights[item][word] = float(holds)
            having[word].add(item)
    return {item: {word: Link(round(w, 2), "said") for word, w in words.items()} for item, words in weights.items()}


class Hierarchy:
    """`looks` are by item. Without any, it needs no NumPy."""

    def __init__(self, statements: _Remarks, groups: Mapping[str, Hashable], looks: Mapping[str, "Look"]) -> None:
        self._said, self._looks = said_of(statements, groups), looks
        examples: dict[str, dict[str, bool]] = defaultdict(dict)
        for item, word, holds, _ in (each for remarks in statements for each in remarks):
            if item in looks and word not in COLOURS | UNSEEN:
                examples[word].pop(item, None)
                examples[word][item] = holds
        self._concepts: dict[str, Concept] = {}
        for word, of in examples.items():
            if any(of.values()):
                from whose.reasoning import hyperedges

                self._concepts[word] = hyperedges.Concept([(looks[item], holds) for item, holds in of.items()])

    def links(self) -> dict[str, dict[str, Link]]:
        """By item and word. What people say goes before what the camera sees."""
        links = dict(zip(self._looks, self.suggested_by(list(self._looks.values())), strict=True))
        for item, said in self._said.items():
            links[item] = overruled(links.get(item, {}), said)
        return {item: its for item, its in links.items() if its}

    def suggested_by(self, looks: Sequence["Look"]) -> list[dict[str, Link]]:
        links = [look.colour_links() for look in looks]
        for word, concept in self._concepts.items() if looks else ():
            for its, strength in zip(links, concept.strengths(looks), strict=True):
                if strength >= WORTH_A_GUESS:
                    its[word] = Link(strength, "guessed")
        return links


def overruled(by_the_camera: Mapping[str, Link], said: Mapping[str, Link]) -> dict[str, Link]:
    has_a_colour = any(link.weight and word in COLOURS for word, link in said.items())
    return {word: link for word, link in by_the_camera.items() if not (has_a_colour and word in COLOURS)} | dict(said)
