"""A knowledge base for home robots that learns who owns what by watching."""

from importlib import import_module
from typing import TYPE_CHECKING

from whose.errors import AccessError, InputError, ModelError, StoreError, UnreachableError, WhoseError
from whose.ontology.categories import Category
from whose.ontology.happenings import Change, Command, Standing
from whose.ontology.privacy import PrivacyRule, PrivacyState
from whose.ontology.results import CypherResult, QueryResult
from whose.ontology.seen import Carried, Found
from whose.ontology.space import Pose
from whose.ontology.values import Added, Episode, Event, Goal, Ownership, Question, Reason, Reply, Statement, Watched

if TYPE_CHECKING:
    from whose.adapters.photos import DepthPhoto
    from whose.interfaces.http.service import Service
    from whose.knowledge.front.base import KnowledgeBase
    from whose.knowledge.front.standalone import best_view, parse, see, speak, steps
    from whose.knowledge.setup.settings import Settings
    from whose.knowledge.watch.cameras import Camera, Focus
    from whose.ontology.errands import Assignment, Errand, Plan, Step
    from whose.ontology.foresight import Chance, Expectation, Forecast, Habit, Need, Routine, Suggestion
    from whose.ontology.layout import LayoutState, OccupancyMap, Outline
    from whose.ontology.located import BestView, Candidate, Located, Mask, Position
    from whose.perception.artmap import FusionARTMAP
    from whose.perception.attention import Attention, Calibration, RoomMap
    from whose.perception.models import Models
    from whose.perception.wisard.estimator import WiSARD
    from whose.perception.wisard.tracker import DRASiW
    from whose.store.tokens import Grant, Tokens

_LOADED_ON_USE = {
    "DepthPhoto": "adapters.photos",
    "DRASiW": "perception.wisard.tracker",
    "WiSARD": "perception.wisard.estimator",
    "FusionARTMAP": "perception.artmap",
    "KnowledgeBase": "knowledge.front.base",
    "Models": "perception.models",
    "Service": "interfaces.http.service",
    "Settings": "knowledge.setup.settings",
    **dict.fromkeys(("Attention", "Calibration", "RoomMap"), "perception.attention"),
    **dict.fromkeys(("Camera", "Focus"), "knowledge.watch.cameras"),
    **dict.fromkeys(("best_view", "parse", "see", "speak", "steps"), "knowledge.front.standalone"),
    **dict.fromkeys(("Assignment", "Errand", "Plan", "Step"), "ontology.errands"),
    **dict.fromkeys(("BestView", "Candidate", "Located", "Mask", "Position"), "ontology.located"),
    **dict.fromkeys(
        ("Chance", "Expectation", "Forecast", "Habit", "Need", "Routine", "Suggestion"), "ontology.foresight"
    ),
    **dict.fromkeys(("LayoutState", "OccupancyMap", "Outline"), "ontology.layout"),
    **dict.fromkeys(("Grant", "Tokens"), "store.tokens"),
}
"""Every query's worker imports this package, and needs none of them."""
_EXTRA_OF = {
    **dict.fromkeys(("FusionARTMAP", "WiSARD"), "learn"),
    **dict.fromkeys(("Attention", "Calibration", "DRASiW", "DepthPhoto", "RoomMap"), "vision"),
}

__all__ = [
    "AccessError",
    "Added",
    "Assignment",
    "Attention",
    "BestView",
    "Calibration",
    "Camera",
    "Candidate",
    "Carried",
    "Category",
    "Chance",
    "Change",
    "Command",
    "CypherResult",
    "DRASiW",
    "DepthPhoto",
    "Episode",
    "Errand",
    "Event",
    "Expectation",
    "Focus",
    "Forecast",
    "Found",
    "FusionARTMAP",
    "Goal",
    "Grant",
    "Habit",
    "InputError",
    "KnowledgeBase",
    "LayoutState",
    "Located",
    "Mask",
    "ModelError",
    "Models",
    "Need",
    "OccupancyMap",
    "Outline",
    "Ownership",
    "Plan",
    "Pose",
    "Position",
    "PrivacyRule",
    "PrivacyState",
    "QueryResult",
    "Question",
    "Reason",
    "Reply",
    "RoomMap",
    "Routine",
    "Service",
    "Settings",
    "Standing",
    "Statement",
    "Step",
    "StoreError",
    "Suggestion",
    "Tokens",
    "UnreachableError",
    "Watched",
    "WhoseError",
    "WiSARD",
    "best_view",
    "parse",
    "see",
    "speak",
    "steps",
]


def __getattr__(name: str) -> object:
    if name not in _LOADED_ON_USE:
        raise AttributeError(f"module 'whose' has no attribute {name!r}")
    try:
        return getattr(import_module(f"whose.{_LOADED_ON_USE[name]}"), name)
    except ImportError as error:
        if name not in _EXTRA_OF:
            raise
        from whose.ontology.installing import missing_extra

        raise missing_extra(_EXTRA_OF[name], error) from error


def __dir__() -> list[str]:
    return __all__
