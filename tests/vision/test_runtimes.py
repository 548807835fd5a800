import logging
import subprocess
import sys

import numpy as np
import pytest

import whose
from whose.perception.networks.network import Network

from footage import frames_of, rgb


@pytest.fixture
def tiny_classifier(tmp_path, monkeypatch):
    from transformers import ResNetConfig, ResNetForImageClassification

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    config = ResNetConfig(embedding_size=8, hidden_sizes=[8], depths=[1], num_labels=3)
    ResNetForImageClassification(config).save_pretrained(tmp_path / "model")
    (tmp_path / "model/preprocessor_config.json").write_text('{"do_normalize": false}')
    return str(tmp_path / "model")


def test_both_runtimes_find_the_same_boxes_at_a_size_that_was_not_traced(models, monkeypatch):
    picture = rgb(frames_of("three_faces.mp4")[-1])
    logits, boxes = Network(models.detector, "detector")([picture])
    monkeypatch.setenv("WHOSE_RUNTIME", "Torch")
    torch_logits, torch_boxes = Network(models.detector, "detector")([picture])
    found = torch_logits.argmax(axis=-1) < torch_logits.shape[-1] - 1
    sure = found & (np.ptp(np.sort(torch_logits)[..., -2:], axis=-1) > 2)
    assert sure.any()
    assert (logits.argmax(axis=-1) == torch_logits.argmax(axis=-1))[sure].all()
    assert boxes[sure] == pytest.approx(torch_boxes[sure], abs=0.02)


def test_a_model_is_converted_once_and_again_if_the_copy_is_damaged(tiny_classifier, tmp_path, caplog):
    caplog.set_level(logging.INFO, "whose")
    pictures = np.random.default_rng(0).integers(0, 256, (2, 40, 56, 3), np.uint8)
    (first,), (second,) = (Network(tiny_classifier, "classifier")(pictures) for _ in range(2))
    assert caplog.text.count("Preparing") == 1
    (weights,) = tmp_path.glob("cache/whose/networks/*/0.bin")
    weights.write_bytes(b"")
    (third,) = Network(tiny_classifier, "classifier")(pictures)
    assert caplog.text.count("Preparing") == 2
    assert first.tolist() == second.tolist() == third.tolist()


def test_a_model_that_this_processor_cannot_run_says_so(tiny_classifier, monkeypatch):
    monkeypatch.setattr("whose.perception.networks.on_openvino._BESIDE_OTHER_PROGRAMS", {"NO_SUCH_FEATURE": True})
    with pytest.raises(whose.ModelError, match="cannot load"):
        Network(tiny_classifier, "classifier")


def test_a_model_of_the_wrong_kind_is_named(tiny_classifier):
    with pytest.raises(whose.ModelError, match="resnet model; set WHOSE_DETECTOR"):
        Network(tiny_classifier, "detector")


def test_seeing_loads_neither_telemetry_nor_pytorch(models, monkeypatch):
    program = (
        "import sys, numpy, whose; whose.see(numpy.zeros((64, 64, 3), 'uint8'));"
        "print([bool(sys.modules.get(name)) for name in ('openvino', 'openvino_telemetry', 'torch')])"
    )
    monkeypatch.setenv("WHOSE_RUNTIME", "openvino")
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[True, False, False]"


def test_an_unknown_runtime(models, monkeypatch):
    monkeypatch.setenv("WHOSE_RUNTIME", "tensorrt")
    with pytest.raises(whose.ModelError, match="set WHOSE_RUNTIME to openvino, cuda or torch"):
        Network(models.classifier, "classifier")
