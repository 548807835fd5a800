"""House rules: who may have an item moved."""

from collections.abc import Callable, Collection

from whose.ontology.statements import HouseRule
from whose.store.record.directory import Entity
from whose.store.store import Store


class Rules:
    """Those on one item. `owners` are names, and a rule holds only while its maker is among them."""

    def __init__(self, store: Store, item: str, owners: Collection[str]) -> None:
        self._directory, self._item, self._owners = store.directory, item, owners
        self._rules = [
            rule
            for rule in store.statements.about(item, HouseRule)
            if self._directory.name_of("person", rule.by) in owners
        ]

    def bar_anybody(self) -> bool:
        if not self._rules:
            return False
        lifted = max((at for at, rule in enumerate(self._rules) if rule.allows and not rule.person), default=-1)
        return any(not rule.allows for rule in self._rules[lifted + 1 :])

    def broken_by(self, asker: Entity, destination: Entity | None) -> HouseRule | None:
        """Somebody who may not take a thing may not be brought it either, unless by its owner."""
        if asker.name in self._owners:
            return None
        is_for_another = destination and destination.kind == "person" and destination.name not in self._owners
        return self._against(asker) or (self._against(destination) if destination and is_for_another else None)

    def refusal(self, rule: HouseRule, called: Callable[[str], str]) -> str:
        name_of = self._directory.name_of
        who = f"{called(name_of('person', rule.person))} may not" if rule.person else "nobody else may"
        return f"I can't move {name_of('item', self._item)}: {called(name_of('person', rule.by))} said that {who}."

    def _against(self, person: Entity) -> HouseRule | None:
        """The last rule that concerns them, if it forbids."""
        id_for = self._directory.id_for
        concerning = [rule for rule in self._rules if not rule.person or id_for("person", rule.person) == person.id]
        return concerning[-1] if concerning and not concerning[-1].allows else None
