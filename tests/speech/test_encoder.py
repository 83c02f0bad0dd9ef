"""The speech encoder: its arithmetic, and finding and downloading it."""

import os
import shutil
import ssl
import subprocess
from contextlib import closing

import numpy as np
import onnx
import pytest
from click.testing import CliRunner
from onnx.reference import ReferenceEvaluator

from patience_app.cli.main import main
from patience_app.errors import PatienceError
from patience_app.session.listening import Listening
from patience_app.speech import download, shared_encoder
from patience_app.speech.audio import RATE, to_samples
from patience_app.speech.encoder import Encoder
from patience_app.speech.events import ModelState, ModelStatus
from patience_app.speech.hearing import Hearing
from patience_app.speech.listener import Listener
from patience_app.speech.models import language_model
from patience_app.speech.shared_encoder import FILE, cached_file, find_encoder, loaded_encoder
from tests.support.speech import clip, need_tools, wait_for
from tests.support.speech_model import ModelSite


@pytest.fixture
def hub(encoder_folder, tmp_path, monkeypatch):
    with ModelSite() as hub:
        hub.archive = (encoder_folder / FILE).read_bytes()
        monkeypatch.setenv("HF_ENDPOINT", hub.address + "/")
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        yield hub


@pytest.fixture
def installed_model(hub, model_folder):
    shutil.copytree(model_folder, language_model("en").folder)


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def listen(model=None):
    """What a listener said of its models, and the encoder that it came to hear with."""
    with closing(Listener("en", model)) as listener:
        hearing = wait_for(lambda: listener._transcriber.hearing)
        wait_for(lambda: not listener._loader.is_alive())
    return [event.state for event in listener.poll() if isinstance(event, ModelStatus)], hearing.encoder


def test_frames_agree_with_the_published_graph(encoder_folder):
    samples = to_samples(clip("ten of spades"))[RATE // 4 : 3 * RATE // 4]
    model = onnx.load(encoder_folder / FILE)
    given = {model.graph.input[0].name: samples[None]}
    ((expected,),) = ReferenceEvaluator(model).run(["/layers.3/Add_1_output_0"], given)
    frames = Encoder(encoder_folder / FILE).frames(samples)
    assert frames.shape == expected.shape
    assert np.abs(frames - expected).max() < 0.04 * expected.std()  # GELU is approximated.


def test_tests_cannot_reach_the_real_hub_and_have_no_encoder(model_folder):
    assert all(address.startswith("http://127.0.0.1:") for address in shared_encoder.addresses())
    assert Hearing(model_folder).hear(clip("deal")).encoded is None


def test_all_hearing_shares_one_encoder(model_folder, with_encoder):
    first, second = Hearing(model_folder), Hearing(model_folder)
    assert first.encoder is second.encoder is loaded_encoder()
    assert first.hear(clip("deal")).encoded.dtype == np.float16


def test_a_chosen_folder_may_be_a_copy_of_the_repository_but_must_have_the_very_file(
    encoder_folder, tmp_path, monkeypatch
):
    monkeypatch.setenv("PATIENCE_ENCODER", str(tmp_path))
    with pytest.raises(PatienceError, match=r"no speech encoder in .* Put onnx/encoder_model"):
        find_encoder()
    file = shutil.copytree(encoder_folder, tmp_path / "onnx") / FILE
    assert find_encoder() == file
    os.truncate(file, 1000)
    with pytest.raises(PatienceError, match="damaged, or is another model"):
        find_encoder()


def test_a_mirror_with_only_the_main_branch_will_do(hub):
    hub.only = "/main/"
    shares = list(download.install_encoder())
    assert (shares == sorted(shares), shares[-1], find_encoder()) == (True, 1, cached_file())
    assert hub.requests == [
        f"/onnx-community/moonshine-tiny-ONNX/resolve/{revision}/onnx/encoder_model.onnx"
        for revision in shared_encoder.REVISIONS
    ]


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [({"archive": b"<html>"}, "checksum"), ({"archive": None}, "404"), ({"stop_after": 9}, "connection")],
)
def test_a_failed_download_installs_nothing(hub, fault, complaint):
    vars(hub).update(fault)
    with pytest.raises(PatienceError, match=f"{complaint}.*--encoder"):
        list(download.install_encoder())
    assert list(cached_file().parent.parent.iterdir()) == []


def test_an_untrusted_certificate_is_named(hub, tmp_path, monkeypatch):
    need_tools("openssl")
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=127.0.0.1"]
    subprocess.run([*request, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with ModelSite(tls) as site, pytest.raises(PatienceError, match="certificate is not trusted") as refusal:
        monkeypatch.setenv("HF_ENDPOINT", site.address)
        list(download.install_encoder())
    assert "internet" not in str(refusal.value)


def test_download_fetches_the_encoder_even_if_the_speech_model_fails(hub):
    result = run("download")
    assert (result.exit_code, find_encoder()) == (1, cached_file())
    assert "error 404" in result.output and "Still missing: the speech model." in result.output


def test_download_fetches_only_what_is_missing_or_damaged(hub, installed_model):
    assert (run("download").exit_code, run("download").exit_code, len(hub.requests)) == (0, 0, 1)
    os.truncate(cached_file(), 1000)
    assert shared_encoder.shared_encoder() is None
    assert (run("download").exit_code, find_encoder()) == (0, cached_file())


def test_download_skips_what_is_given_as_a_folder(hub, model_folder, encoder_folder, tmp_path, monkeypatch):
    assert run("download", "--model", model_folder, "--encoder", encoder_folder).exit_code == 0
    monkeypatch.setenv("PATIENCE_MODEL", str(model_folder))
    result = run("download", "--encoder", tmp_path)
    assert (result.exit_code, hub.requests) == (1, [])
    assert "Still missing: the speech encoder." in result.output
    assert (run("download").exit_code, find_encoder()) == (0, cached_file())
    assert not language_model("en").folder.exists()


def test_a_game_fetches_the_encoder_quietly_unless_it_was_given_a_model(hub, installed_model, model_folder):
    assert (listen(model_folder), hub.requests) == (([ModelState.READY], None), [])
    hub.stop_after = 1000
    assert listen() == ([ModelState.READY], None)
    hub.stop_after = None
    states, encoder = listen()
    assert states == [ModelState.READY] and isinstance(encoder, Encoder)


def test_a_wrong_folder_draws_a_notice_and_speech_goes_on(hub, model_folder, tmp_path, monkeypatch):
    monkeypatch.setenv("PATIENCE_ENCODER", str(tmp_path))
    with closing(Listening(lambda language, device: Listener(language, model_folder, device))) as listening:
        listening.tune("en", None)
        status = wait_for(
            lambda: [event for event in listening.poll((), lambda: None) if isinstance(event, ModelStatus)]
        )
        assert (status[0].state, listening.has_no_model) == (ModelState.READY, False)
        assert "There is no speech encoder" in listening.notice.text
