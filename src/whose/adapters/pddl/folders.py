"""A problem as files, for a planner that the user runs."""

import os
from dataclasses import replace
from pathlib import Path

from whose.adapters import files
from whose.errors import InputError
from whose.ontology.documents import from_json, to_json
from whose.ontology.errands import Plan

DOMAIN, PROBLEM, _NAMES = "domain.pddl", "problem.pddl", "names.json"


def prepare(folder: str | os.PathLike[str]) -> Path:
    try:
        (path := Path(folder).expanduser()).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder} ({error.strerror}); choose another") from None
    return path


def write(plan: Plan, folder: Path) -> None:
    """With no problem, the last one goes, so that nobody solves it by mistake."""
    try:
        for name in (PROBLEM, _NAMES):
            (folder / name).unlink(missing_ok=True)
        if plan.domain and plan.problem:
            names = to_json({"status": plan.status, "say": plan.say, "goal_ids": plan.goal_ids, "names": plan.names})
            for name, text in ((DOMAIN, plan.domain), (_NAMES, names), (PROBLEM, plan.problem)):
                (folder / name).write_text(text, "utf-8")
    except OSError as error:
        raise InputError(f"cannot write in {folder} ({error.strerror}); choose another folder") from None


def read(folder: str | os.PathLike[str]) -> Plan:
    domain, problem, names = (files.text_of(Path(folder, name)) for name in (DOMAIN, PROBLEM, _NAMES))
    try:
        plan: Plan = from_json(names, Plan)
    except ValueError:
        raise InputError(f"{Path(folder, _NAMES)} is damaged; write the folder again with `whose plan`") from None
    return replace(plan, domain=domain, problem=problem)
