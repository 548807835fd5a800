"""What needs no store."""

from typing import TYPE_CHECKING, Any

from whose.knowledge.extras import needing_vision
from whose.ontology.categories import Vocabulary
from whose.ontology.values import Carried
from whose.perception.models import Models
from whose.query.requests import Step

if TYPE_CHECKING:
    from whose.adapters.photos import Photo


def see(photo: "Photo", *, models: Models | None = None) -> list[Carried]:
    """What the people in a photo hold and wear. The photo is a path, or an array of RGB bytes."""
    with needing_vision():
        from whose.adapters.photos import read_photo
        from whose.perception.eyes import Eyes
    image = read_photo(photo)
    return Eyes(models or Models(), Vocabulary()).carried(image)


def parse(sentence: str) -> dict[str, Any]:
    """The steps that a sentence asks for. Questions, and what is not understood, have none."""
    from whose.query import grammar

    request = grammar.parse(sentence)
    return {"steps": [request.to_json()] if isinstance(request, Step) else []}
