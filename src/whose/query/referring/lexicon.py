"""The home's names, as they may be typed or transcribed."""

import re
from collections import defaultdict
from difflib import get_close_matches
from functools import lru_cache, partial

from whose.ontology.names import KINDS, Kind, as_words
from whose.ontology.statements import Alias
from whose.query.english.spelling import is_mistyped, slips, squashed
from whose.query.english.utterance import parse
from whose.query.english.words import KIN, SAME_ROOMS
from whose.store.record.directory import Entity
from whose.store.store import Store

_OWNED = re.compile(r".+(?:['\u2019]s|s['\u2019]) (.+)")


class Lexicon:
    def __init__(self, store: Store) -> None:
        self._directory = store.directory
        self._entities: dict[str, list[Entity]] = defaultdict(list)
        for part in (each for kind in KINDS for each in self._directory.all_with_merged(kind)):
            entity = self._directory.one_called(part.id, [part.kind]) if part.merged_into else part
            for key in set(map(squashed, {part.id, part.name})):
                self._entities[key].append(entity)
        for alias in store.statements.of_form(Alias):
            if alias.word not in KIN and (person := self._directory.find("person", alias.person)):
                self._entities[squashed(alias.word)].append(person)
        self.names = {key: {entity.kind for entity in entities} for key, entities in self._entities.items()}
        owned = (_OWNED.fullmatch(as_words(item.name)) for item in self._directory.all("item"))
        self.after_an_owner = {found[1] for found in owned if found}
        """The `iphone` of an item that is called `Ann's iPhone`."""
        self.parse = lru_cache(maxsize=256)(partial(parse, names=self.names))
        """A household says the same few things again and again."""

    def called(self, kind: Kind, said: str) -> list[Entity]:
        """Several if `zoe` may be Zoë or Zoé, and neither is spelt just so."""
        if exact := self._directory.find(kind, said):
            return [exact]
        return list(dict.fromkeys(each for each in self._entities.get(squashed(said), ()) if each.kind == kind))

    def speaker(self, name: str) -> Entity:
        """With an empty id, a guest whom the camera never saw."""
        known = self.called("person", name)
        return known[0] if len(known) == 1 else Entity("person", "", name)

    def nearly_called(self, kind: Kind, said: str) -> list[Entity]:
        key, keys = squashed(said), [key for key, kinds in self.names.items() if kind in kinds]
        near = [
            each
            for each in keys
            if is_mistyped(key, each) or key in slips(each) or (len(key) > 2 and each.startswith(key))
        ]
        near += [each for words in SAME_ROOMS if said in words for each in keys if each in map(squashed, words)]
        entities = (
            entity for each in near + get_close_matches(key, keys, cutoff=0.75) for entity in self._entities[each]
        )
        return list(dict.fromkeys(entity for entity in entities if entity.kind == kind))
