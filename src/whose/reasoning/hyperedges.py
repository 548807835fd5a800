"""What a word looks like: the concept hierarchy of Ha, Kim and Zhang, over the things of which the word was said.

A hyperedge joins the word with one thing's form, its colours, or both. Hyperedges that match one another make a
cluster, which is one sense of the word, and the clusters make the concept.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from whose.ontology.concepts import BASIC_COLOURS, Link

_Floats = NDArray[np.floating[Any]]

_KEPT = 0.9
"""Of a weight, at each later remark. A thing's views fade in the same way."""
_MOST_REMARKS = 32
_OWN_MATCH = 0.3
"""That a hyperedge matches the thing it came from proves little."""
_REFUTED = 0.8
_ONE_SENSE = 0.5
_FORMS_MATCH, _COLOURS_MATCH = (0.1, 0.7), (0.4, 0.9)
"""The cosines of unrelated things, and of two of a kind."""

_A_TINGE, _MAINLY, _MAINLY_DARK, _LEAD = 0.15, 0.45, 0.6, 2
"""Shares of a thing. Whatever is in shadow is black or grey, so those take more."""


class Look(NamedTuple):
    form: _Floats
    colours: _Floats
    """These two are unit vectors."""
    shares: _Floats
    """Of each of `BASIC_COLOURS`."""

    @classmethod
    def of(cls, forms: _Floats, colours: _Floats, shares: _Floats) -> "Look":
        """From a row for each view, oldest first."""
        weights = _fading(len(forms))
        form, colour, share = (weights @ np.nan_to_num(rows) / weights.sum() for rows in (forms, colours, shares))
        return cls(_unit(form), _unit(colour), share)

    def colour_links(self) -> dict[str, Link]:
        shares = sorted(zip(self.shares.tolist(), BASIC_COLOURS, strict=True), reverse=True)
        links = {word: Link(_coarse(share), "guessed") for share, word in shares if share >= _A_TINGE}
        (most, word), (next_most, _) = shares[:2]
        if most >= max(_MAINLY_DARK if word in ("black", "grey") else _MAINLY, _LEAD * next_most):
            links[word] = Link(_coarse(most), "seen")
        return links


class Concept:
    def __init__(self, remarks: Sequence[tuple[Look, bool]]) -> None:
        """Each is a thing and whether the word holds of it, oldest first. It holds of at least one."""
        self._looks = [look for look, holds in remarks if holds][-_MOST_REMARKS:]
        refuting = [look for look, holds in remarks if not holds][-_MOST_REMARKS:]
        among = _matches(self._looks, self._looks)
        # The online rule, w = 0.9 w + 0.1 match, summed over the remarks. The first axis is the kind of hyperedge.
        weights = np.where(np.eye(len(self._looks)), _OWN_MATCH, among) @ _fading(len(self._looks))
        if refuting:
            weights *= (1 - _REFUTED * _matches(self._looks, refuting)).prod(axis=2)
        self._senses = [_clustered(*each) for each in zip(among, weights / weights.max(axis=1).sum(), strict=True)]

    def strengths(self, looks: Sequence[Look]) -> list[float]:
        """How well each fits the word, from 0 to 1."""
        by_kind = zip(self._senses, _matches(self._looks, looks), strict=True)
        return list(map(_coarse, np.sum([(senses @ matches).max(axis=0) for senses, matches in by_kind], axis=0)))


def _matches(these: Sequence[Look], those: Sequence[Look]) -> _Floats:
    """By form, by colours, and by both."""
    form, colours = (
        np.interp(np.array([each[part] for each in these]) @ np.array([each[part] for each in those]).T, ends, (0, 1))
        for part, ends in enumerate((_FORMS_MATCH, _COLOURS_MATCH))
    )
    return np.stack([form, colours, np.sqrt(form * colours)])


def _clustered(among: _Floats, weights: _Floats) -> _Floats:
    """A row for each cluster, with the weight of its strongest hyperedge shared out among its members."""
    rows, left = [], np.ones(len(weights), bool)
    for strongest in np.argsort(-weights, kind="stable"):
        if left[strongest]:
            members = left & (among[strongest] >= _ONE_SENSE)
            members[strongest] = True
            rows.append(weights[strongest] * members * weights / weights[members].sum())
            left &= ~members
    return np.array(rows)


def _fading(count: int) -> _Floats:
    return np.asarray(_KEPT ** np.arange(count)[::-1])


def _unit(vector: _Floats) -> _Floats:
    return np.asarray(vector / max(float(np.linalg.norm(vector)), 1e-9))


def _coarse(weight: float) -> float:
    """Or every new view would be a write to the graph."""
    return round(float(weight) * 20) / 20
