"""Talk about real photos and the live view, with the real networks."""

import base64
import math
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

import whose
from whose.adapters.sources import Frame
from whose.knowledge.sight import scenery
from whose.knowledge.watch import live
from whose.ontology.times import now
from whose.perception.detecting.eyes import Eyes
from whose.perception.geometry import GREY, Box
from whose.perception.things.palette import BASIC_COLOURS, BINS, colour_shares

from staging import Actor, Prop, Walk, stage
from support import shared
from web import TOKEN, Web

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "[DEC]", "what", "is", "the", "sky", "like", "red", "blue"]
SKIES = {"red": np.full((48, 48, 3), (220, 30, 30), np.uint8), "blue": np.full((48, 48, 3), (30, 30, 220), np.uint8)}


@pytest.fixture
def show(monkeypatch):
    monkeypatch.setattr(live, "_FRESH_SECONDS", math.inf)

    def from_camera(kb, image, *people):
        kb._link.live.show(0, live.View(Frame(now(), image), "hall", [live.Bystander(each, True) for each in people]))

    return from_camera


def test_a_word_that_is_taught_on_one_photo_describes_another_over_http(kb):
    taught, other = (shared(f"data/instances/dreambooth/backpack/{name}.jpg") for name in ("05", "03"))
    kb.mark("ann", "resident")
    assert kb.ask("this is my gym bag", speaker="ann", image=taught).say == "Noted: bag-1 is your gym bag."
    assert kb.ask("bring me the red bag", speaker="ann").goals[0].item == "bag-1"
    with whose.Service(kb, token=TOKEN) as service:
        web, question = Web(service.url), {"text": "what do you see?"}
        reply = web.post("/ask", {**question, "image": base64.b64encode(other.read_bytes()).decode()}).json()
        assert "Ann's red gym bag" in reply["say"]
        refusal = web.post("/ask", {**question, "image": base64.b64encode(b"no picture").decode()})
        assert (refusal.status, "JPEG or PNG" in refusal.json()["error"]) == (400, True)


def test_this_is_mine_in_the_live_view_of_a_robot_that_shares_a_home(kb, models, show, monkeypatch):
    study, studied = Eyes.study, []

    def study_once(eyes, image):
        studied.extend([] if studied else [study(eyes, image)])
        return studied[0]

    monkeypatch.setattr(Eyes, "study", study_once)  # The frame stays the same.
    (frame,) = stage([Walk(Actor(face=0, outfit=0), Prop("cup4"), start=320)], looks=1)
    kb.mark("ann", "resident")
    with (
        whose.Service(kb, token=TOKEN) as service,
        whose.KnowledgeBase(service.url, token=TOKEN, models=models) as robot,
    ):
        show(robot, np.ascontiguousarray(frame[..., ::-1]), "ann")
        assert robot.ask("who is here?").answer == ["ann"]
        assert robot.ask("this is mine").say == "Noted: cup-1 is yours."
        assert "cup-1" in robot.ask("what is Ann holding?", speaker="a guest").answer
    assert kb.owner("cup-1").owner == "ann"


def test_a_stop_over_http_does_not_wait_for_a_look_and_gets_no_speaker_from_it(tmp_path, models, show):
    is_looking, may_go_on = threading.Event(), threading.Event()

    def slow_detector(_):
        is_looking.set()
        assert may_go_on.wait(300)
        return []

    with whose.KnowledgeBase(tmp_path / "home", create=True, models=replace(models, detector=slow_detector)) as kb:
        kb.observe("ann", "cup-1")
        show(kb, SKIES["red"], "ann")
        with whose.Service(kb, token=TOKEN) as service, ThreadPoolExecutor() as pool:
            command = pool.submit(Web(service.url).post, "/ask", {"text": "take this cup"})
            assert is_looking.wait(300)
            replies = [Web(service.url).post("/ask", {"text": text}).json() for text in ("stop", "take my cup")]
            may_go_on.set()
            assert (replies[0]["event"]["kind"], replies[1]["say"]) == ("stop", "Who is asking?")
            assert command.result().json()["say"].startswith("I was told to stop")


def tiny_answerer(kind, folder):
    """The real architecture, trained here until it tells a red picture from a blue one."""
    import torch  # Here, or each process that collects the tests would spend seconds on these.
    import transformers

    torch.manual_seed(0)
    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # For so little work, more would only wait for each other.
    size = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    sight, ids = {"image_size": 32, "patch_size": 16}, {"vocab_size": len(WORDS), "pad_token_id": 0}
    tokenizer = transformers.BertTokenizer(vocab={word: number for number, word in enumerate(WORDS)})
    if kind == "blip":
        text = {
            **size,
            **ids,
            "encoder_hidden_size": 16,
            "bos_token_id": 5,
            "sep_token_id": 3,
            "initializer_range": 0.2,
        }
        config = transformers.BlipConfig(text_config=text, vision_config={**size, **sight, "initializer_range": 0.2})
        model, pixels = transformers.BlipForQuestionAnswering(config), transformers.BlipImageProcessorPil(size=32)
        labels = torch.tensor([[5, WORDS.index(colour), 3] for colour in SKIES])
    else:
        config = transformers.ViltConfig(**size, **sight, **ids, id2label=dict(enumerate(SKIES)))
        model, pixels = transformers.ViltForQuestionAnswering(config), transformers.ViltImageProcessorPil(size=32)
        labels = torch.eye(2)
    words = tokenizer(["what is the sky like"] * 2, return_tensors="pt")
    pictures, optimiser = pixels(list(SKIES.values()), return_tensors="pt"), torch.optim.Adam(model.parameters(), 0.02)
    for _ in range(40):
        optimiser.zero_grad()
        model(input_ids=words.input_ids, attention_mask=words.attention_mask, **pictures, labels=labels).loss.backward()
        optimiser.step()
    torch.set_num_threads(threads)
    for part in (model, pixels, tokenizer):
        part.save_pretrained(folder)
    return str(folder)


@pytest.mark.parametrize("kind", ["blip", "vilt"])
def test_other_questions_go_to_the_users_network(tmp_path, models, kind):
    chosen = replace(models, answerer=tiny_answerer(kind, tmp_path / kind))
    with whose.KnowledgeBase(tmp_path / "home", create=True, models=chosen) as kb:
        assert [kb.ask("what is the sky like", image=sky).answer for sky in SKIES.values()] == [["red"], ["blue"]]
        assert kb.ask("what is the sky like").status == "unsupported"


def test_without_a_network_it_cannot_tell_and_a_wrong_one_is_named(kb, tmp_path, models):
    assert kb.ask("what is the sky like", image=SKIES["red"]).say == "I can't tell."
    other = whose.KnowledgeBase(tmp_path / "other", create=True, models=replace(models, answerer=str(tmp_path)))
    with other, pytest.raises(whose.ModelError, match="WHOSE_ANSWERER"):
        other.ask("what is the sky like", image=SKIES["red"])


def test_the_network_is_not_shown_whom_the_survey_left_out(models):
    def two_people(_):
        return [("person", (0, 0, 200, 640), 1.0), ("person", (400, 0, 640, 640), 1.0)]

    shown = scenery._with_only([Box(0, 0, 15, 48)], SKIES["red"], replace(models, detector=two_people))
    assert (shown[:, :15] == SKIES["red"][:, :15]).all()
    assert (shown[:, 30:] == GREY).all()


def test_plain_colours_get_their_names():
    from whose.perception.things.colours import histogram

    swatches = [(200, 20, 30), (240, 130, 20), (240, 220, 40), (40, 150, 60), (30, 80, 200), (130, 40, 160)]
    swatches += [(250, 160, 190), (110, 70, 40), (15, 15, 15), (240, 240, 240), (115, 115, 115)]
    views = np.zeros((len(swatches), BINS + 4), np.float32)
    views[:, :BINS] = [histogram(np.full((2, 2, 3), each, np.uint8), np.ones((2, 2), np.float32)) for each in swatches]
    assert [BASIC_COLOURS[row.argmax()] for row in colour_shares(views)] == list(BASIC_COLOURS)
