"""Filling a new home with the generated household, and drawings in the place of pictures."""

import io
import json
from datetime import datetime, timedelta
from pathlib import Path

from whose.adapters import showcase
from whose.knowledge.front.base import KnowledgeBase
from whose.ontology.names import name_key
from whose.ontology.snaps import Snap

_SVG = "image/svg+xml"
_PLAIN = {"thing": 'color="#aaa49c"', "skin": "#cfc9c0", "hair": "#8f897f"}
"""The colours that the drawings have."""
_LONG_HAIR = '<path d="M17 30c0-26 30-26 30 0l2 18H15z" fill="#8f897f"/>'


def furnish(kb: KnowledgeBase, drawings: Path) -> None:
    """`drawings` is the folder of those that the page shows where it has no picture."""
    now = datetime.now().astimezone()
    first_day = now.replace(hour=0, minute=0, second=0, microsecond=0) - timedelta(days=showcase.DAYS)
    kb.ingest(io.StringIO("\n".join(map(json.dumps, showcase.sightings(first_day, now)))))
    for item, owner in showcase.TOLD.items():
        kb.state(item, owner, since=first_day)
    with kb._turn() as home:
        for thing in showcase.THINGS:
            drawing = _coloured(drawings / f"{thing.category.replace(' ', '-')}.svg", thing.colour)
            home.store.pictures.add(Snap("item", "", name_key(thing.name), drawing.encode()), _SVG)
        for person, looks in showcase.PEOPLE.items():
            drawing = _coloured(drawings / "person.svg", looks.top, _LONG_HAIR * looks.has_long_hair)
            drawing = drawing.replace(_PLAIN["skin"], looks.skin).replace(_PLAIN["hair"], looks.hair)
            home.store.pictures.add(Snap("person", person, "", drawing.encode(), is_personal=True), _SVG)


def _coloured(file: Path, colour: str, behind: str = "") -> str:
    ground = f'<path d="M0 0h64v64H0z" fill="#fff"/><path d="M0 0h64v64H0z" fill="{colour}" opacity=".16"/>'
    return file.read_text().replace(f"{_PLAIN['thing']}>", f'color="{colour}">{ground}{behind}')
