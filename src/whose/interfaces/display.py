"""Results as people read them."""

import json
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING

from whose import (
    Added,
    Carried,
    Category,
    Command,
    CypherResult,
    Found,
    Goal,
    Grant,
    Ownership,
    QueryResult,
    Question,
    Reason,
    Reply,
    Statement,
    Watched,
)
from whose.ontology.privacy import PrivacyState
from whose.query.saying.wording import counted, listing

if TYPE_CHECKING:
    from whose import Assignment, Errand, Plan, Step
    from whose.knowledge.checkup import Finding
    from whose.knowledge.setup.fetching import Model


def added(counts: Added) -> str:
    if counts.kept:
        return f"Kept {counted(counts.kept, 'sighting')}, to be delivered when the service can be reached."
    line = f"Added {counted(counts.sightings, 'sighting')} and {counted(counts.episodes, 'episode')}."
    if counts.left_out:
        return f"{line} Left out {counted(counts.left_out, 'sighting')} for privacy."
    return line


def watched(summary: Watched) -> str:
    episodes = counted(summary.episodes, "new episode")
    return f"Watched {counted(summary.frames, 'frame')} in {summary.seconds:.1f} s: {episodes}."


def owners(rows: Sequence[Ownership]) -> str:
    def cells(row: Ownership) -> list[str]:
        notes = [
            row.since and f"was {row.former_owner}'s until {row.since:%Y-%m-%d}",
            row.stated and "stated",
            row.disputed and "disputed",
            row.look_alikes and f"looks like {listing(row.look_alikes)}",
        ]
        note = ", ".join(each for each in notes if isinstance(each, str))
        return [row.item, row.category, _owner(row), f"{row.weight:.2f}", "yes" if row.sure else "no", note]

    if not rows:
        return "No items. `whose ingest` and `whose watch` add some."
    return table(["item", "category", "owner", "weight", "sure", ""], map(cells, rows))


def reason(why: Reason, most: int | None) -> str:
    rows = [
        [
            f"{each.start:%Y-%m-%d %H:%M}",
            f"{each.end:%H:%M}",
            each.person,
            each.relation,
            each.place or "",
            each.taken_for,
        ]
        for each in why.episodes[:most]
    ]
    lines = [why.say]
    if rows:
        lines += ["", table(["from", "until", "person", "relation", "place", "taken for"], rows)]
    if older := len(why.episodes) - len(rows):
        lines.append(f"and {counted(older, 'earlier episode')} (--all lists them)")
    return "\n".join(lines)


def questions(worth_asking: Sequence[Question]) -> str:
    if not worth_asking:
        return "Nothing is in doubt."
    lines = [f"{number}. {question.say}" for number, question in enumerate(worth_asking, 1)]
    return "\n".join([*lines, "", "Answer with `whose state ITEM OWNER`, `whose state ITEM --shared` or `whose deny`."])


def noted(statement: Statement) -> str:
    return f"Noted: {statement.say}"


def keeping(days: float | None) -> str:
    if days is None:
        return "Unnamed people are kept for ever."
    return f"Unnamed people are forgotten {days:g} day{'s' * (days != 1)} after they were last met."


def privacy(state: PrivacyState) -> str:
    rows = [[str(rule.number), rule.say] for rule in state.rules]
    return f"{state.say}\n\n{table(['number', 'rule'], rows)}" if rows else state.say


def statements(told: Sequence[Statement]) -> str:
    rows = ([str(each.number), f"{each.time:%Y-%m-%d %H:%M}", each.say] for each in told)
    return table(["number", "told", "statement"], rows) if told else "Nothing has been stated."


def reply(answer: Reply) -> str:
    lines = [answer.say, *map(_goal, answer.goals)]
    if answer.event:
        lines.append(f"event: {answer.event.kind}")
    return "\n".join(lines)


def history(commands: Sequence[Command]) -> str:
    def lines(command: Command) -> list[str]:
        believed = ", ".join(f"{row.item}: {_owner(row)} {row.weight:.2f}" for row in command.believed)
        quoted = json.dumps(command.text, ensure_ascii=False)
        return [
            f"{command.time:%Y-%m-%d %H:%M} {command.speaker or 'somebody'}: {quoted}",
            *([f"  believed: {believed}"] if believed else []),
            f"  replied ({command.status}): {command.say}",
            *(f"  {_goal(goal)}{ending(command, state)}" for goal, state in zip_longest(command.goals, command.states)),
        ]

    def ending(command: Command, state: str | None) -> str:
        return f" ({state})" if state not in (None, "open") else " (stopped)" * command.stopped

    return "\n".join(line for command in commands for line in lines(command)) or "Nothing has been asked."


def plan(planned: "Plan", folder: str | None) -> str:
    lines = [reply(planned.reply) if planned.reply and not planned.goal_ids else planned.say]
    if planned.problem and folder:
        lines.append(f"Wrote domain.pddl and problem.pddl for {_ids(planned.goal_ids)} in {folder}.")
    if planned.status == "solved":
        lines.append(steps(planned.steps))
    elif planned.status == "ready" and planned.problem and not folder:
        lines += ["", planned.problem.rstrip()]
    return "\n".join(lines)


def steps(found: Sequence["Step"]) -> str:
    rows = ([str(step.goal), f"{step.action}({', '.join(step.arguments)})", step.report or ""] for step in found)
    return table(["goal", "step", "then report"], rows)


def rooms(doors: Mapping[str, Sequence[str]]) -> str:
    return (
        "\n".join(f"{room}: {', '.join(others)}".rstrip() for room, others in doors.items())
        or "There is no floor plan."
    )


def errands(listed: Sequence["Errand"]) -> str:
    rows = ([str(each.id), _wish(each.goal), each.state, each.robot or "", each.say] for each in listed)
    return table(["id", "goal", "state", "robot", ""], rows) if listed else "There are no goals."


def errand(shown: "Errand") -> str:
    return f"Goal {shown.id} ({shown.state}): {shown.say}"


def assignment(claim: "Assignment") -> str:
    return "\n".join(map(errand, claim.goals)) or claim.say


def grants(granted: Sequence[Grant]) -> str:
    def rights(grant: Grant) -> str:
        return "read" if grant.read_only else "read and add" if grant.add_only else "read and write"

    rows = ([each.name, rights(each), f"{each.time:%Y-%m-%d}"] for each in granted)
    return table(["name", "may", "since"], rows) if granted else "No token has been granted."


def findings(found: Sequence["Finding"]) -> str:
    lines = []
    for each in found:
        lines += [f"{each.status:9}{each.part:10}{each.say}", *([f"{'':19}-> {each.next}"] if each.next else [])]
    problems = sum(each.status == "problem" for each in found)
    return "\n".join([*lines, "", f"{counted(problems, 'problem')}." if problems else "No problems."])


def models(found: Sequence["Model"]) -> str:
    listed = table(("role", "model", "state"), ((each.role, each.name, each.state) for each in found))
    roles_by_advice: dict[str, list[str]] = {}
    for each in found:
        if each.advice:
            roles_by_advice.setdefault(each.advice, []).append(each.role)
    return "\n\n".join([listed, *(f"{', '.join(roles)}: {advice}" for advice, roles in roles_by_advice.items())])


def query_result(result: QueryResult | CypherResult) -> str:
    if isinstance(result, QueryResult) and result.boolean is not None:
        return "yes" if result else "no"
    return table(result.columns, (["" if cell is None else str(cell) for cell in row.values()] for row in result))


def categories(rows: Sequence[Category]) -> str:
    return table(["category", "kind of", "words"], ([c.name, c.parent or "", ", ".join(c.words)] for c in rows))


def carried(image: str, carried: Sequence[Carried], drawing: str | None = None) -> str:
    lines = [f"{image}:" if carried else f"{image}: nothing is held or worn."]
    for thing in carried:
        who = f"{thing.person or 'the person'} at {box(thing.person_box)}"
        what = f"{thing.item or thing.category} at {box(thing.item_box)}"
        lines.append(f"  {who} {thing.relation}: {what} ({thing.confidence:.2f})")
    return "\n".join([*lines, *([f"  Drawn in {drawing}."] if drawing else [])])


def found(search: Found) -> str:
    if not search.box:
        among = f"the {counted(search.faces, 'face')} in view" if search.faces else "those in view: no face can be seen"
        return f"{search.name} is not among {among}."
    when = "" if search.seconds is None else f", {search.seconds:.1f} seconds in"
    return f"{search.name} is at {box(search.box)}{when}."


def box(corners: Iterable[float]) -> str:
    return ",".join(f"{edge:.0f}" for edge in corners)


def _owner(row: Ownership) -> str:
    return row.owner or ", ".join(row.sharers) or ("(shared)" if row.shared else "(unknown)")


def _ids(goals: Sequence[int]) -> str:
    return f"goal{'s' * (len(goals) > 1)} {listing(list(map(str, goals)))}"


def _goal(goal: Goal) -> str:
    position = goal.position and "at ({:g}, {:g}, {:g})".format(*goal.position)
    pose = f"stand at ({goal.pose.x:g}, {goal.pose.y:g}) with yaw {goal.pose.yaw:g}" if goal.pose else None
    return "; ".join(filter(None, [f"goal: {_wish(goal)}", position, pose]))


def _wish(goal: Goal) -> str:
    ends = (f" {word} {end}" for word, end in (("from", goal.from_), ("to", goal.to)) if end)
    return f"{' '.join(filter(None, [goal.action, goal.item]))}{''.join(ends)}"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, *rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
