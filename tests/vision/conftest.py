import importlib.util
from pathlib import Path

import pytest

import whose

from support import lacking, unless_missing

try:
    import cv2  # noqa: F401
    import mediapipe  # noqa: F401

    MISSING = None
except ImportError as error:
    MISSING = f"the vision extra cannot be imported: {error}"


pytest_pycollect_makemodule = unless_missing(MISSING)


@pytest.fixture(scope="session")
def models():
    """The default detector and embedder, with dlib's face model."""
    from whose.perception.detecting.detector import load_detector
    from whose.perception.things.appearance import load_embedder

    weights = Path(importlib.util.find_spec("face_recognition_models").origin).with_name("models")
    chosen = whose.Models(faces=str(weights))
    try:
        load_detector(chosen.detector)
        load_embedder(chosen.embedder)
    except whose.ModelError as error:
        lacking(str(error))
    return chosen


@pytest.fixture
def kb(tmp_path, models):
    with whose.KnowledgeBase(tmp_path / "home", create=True, models=models) as opened:
        yield opened
