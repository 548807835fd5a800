"""Which cameras the page shows."""

import base64

import whose
from whose.knowledge.page import cameras
from whose.knowledge.watch import overlays
from whose.store import services

from web import Web, serving


def shown(web):
    views = web.post("/internal/cameras").json()
    return {each["camera"]: each["reason"] or base64.b64decode(each["picture"]) for each in views}


def test_a_guest_has_its_cameras_shown_as_it_allows(home, web, tokens, tmp_path, monkeypatch):
    monkeypatch.setattr(overlays, "_FRESH_SECONDS", 600)
    monkeypatch.setattr(cameras, "_PATIENCE", 600)
    home._link.live.overlays.blank(home, "hall", "paused")
    with whose.KnowledgeBase(tmp_path / "home") as guest, whose.Service(guest) as its:
        guest._link.live.overlays.offer(guest, "kitchen", lambda: b"a picture")
        assert shown(web)["kitchen"] == b"a picture"
        assert Web(web.url, tokens.grant("wall", read_only=True)).post("/internal/cameras").status == 403
        guest._link.live.overlays.blank(guest, "kitchen", "a private place")
        assert shown(web) == shown(Web(its.url, its.token)) == {"hall": "paused", "kitchen": "a private place"}
    assert shown(web) == {"hall": "paused"}


def test_the_port_of_a_program_that_crashed_is_not_called(service, tmp_path):
    with serving(tmp_path / "home") as guest:
        assert {each.url for each in services.running(tmp_path / "home")} == {service.url, guest.url}
        guest.kill()
    assert [each.url for each in services.running(tmp_path / "home")] == [service.url]
    assert [each.stat().st_mode & 0o777 for each in (tmp_path / "home/services").iterdir()] == [0o600]
