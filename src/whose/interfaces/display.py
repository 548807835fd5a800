"""Results as people read them, and as JSON."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from whose import Added, Carried, Category, Ownership, QueryResult, Reply, Watched


def to_json(value: Any) -> Any:
    if isinstance(value, QueryResult):
        return value.to_json()
    return asdict(value, dict_factory=lambda fields: {name.rstrip("_"): each for name, each in fields})


def added(counts: Added) -> str:
    return f"Added {_counted(counts.sightings, 'sighting')} and {_counted(counts.episodes, 'episode')}."


def watched(summary: Watched) -> str:
    episodes = _counted(summary.episodes, "new episode")
    return f"Watched {_counted(summary.frames, 'frame')} in {summary.seconds:.1f} s: {episodes}."


def owners(rows: Sequence[Ownership]) -> str:
    def cells(row: Ownership) -> list[str]:
        owner = row.owner or ("(shared)" if row.shared else "(unknown)")
        return [row.item, row.category, owner, f"{row.weight:.2f}", "yes" if row.sure else "no"]

    return _table(["item", "category", "owner", "weight", "sure"], map(cells, rows)) if rows else "No items yet."


def reply(answer: Reply) -> str:
    lines = [answer.say]
    for goal in answer.goals:
        ends = (f" {word} {end}" for word, end in (("from", goal.from_), ("to", goal.to)) if end)
        lines.append(f"goal: {goal.action} {goal.item}{''.join(ends)}")
    return "\n".join(lines)


def query_result(result: QueryResult) -> str:
    if result.boolean is not None:
        return "yes" if result else "no"
    return _table(result.columns, (["" if cell is None else str(cell) for cell in row.values()] for row in result))


def categories(rows: Sequence[Category]) -> str:
    return _table(["category", "kind of", "words"], ([c.name, c.parent or "", ", ".join(c.words)] for c in rows))


def carried(image: str, things: Sequence[Carried]) -> str:
    lines = [f"{image}:" if things else f"{image}: nothing is held or worn."]
    for thing in things:
        person, item = (",".join(f"{edge:.0f}" for edge in box) for box in (thing.person_box, thing.item_box))
        lines.append(f"  the person at {person} {thing.relation}: {thing.category} at {item} ({thing.confidence:.2f})")
    return "\n".join(lines)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, *rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
