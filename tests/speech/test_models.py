"""Finding, trying and downloading speech models."""

import hashlib
import io
import os
import shutil
import struct
import zipfile
from contextlib import closing

import pytest

from patience_app.errors import PatienceError
from patience_app.pack_files import own_packs
from patience_app.speech import download, listener
from patience_app.speech import model_check as trial
from patience_app.speech.events import ModelState, ModelStatus
from patience_app.speech.heard import OPEN
from patience_app.speech.hearing import Hearing
from patience_app.speech.models import SpeechModel, find_model, language_model
from tests.support.speech import clip, wait_for
from tests.support.speech_model import ModelSite

NAME = language_model("en").name


@pytest.fixture
def copy(model_folder, tmp_path):
    return shutil.copytree(model_folder, tmp_path / "modèles à Zoë" / "anglais")


@pytest.fixture
def site(tmp_path, monkeypatch):
    with ModelSite() as site:
        monkeypatch.setenv("PATIENCE_MODEL_SITE", site.address)
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        yield site


@pytest.fixture(scope="module")
def archive(model_folder):
    files = [path for path in model_folder.rglob("*") if path.is_file()]
    return zipped({f"{NAME}/{path.relative_to(model_folder)}": path.read_bytes() for path in files})


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as members:
        for name, content in files.items():
            members.writestr(name, content)
    return stream.getvalue()


def offer(site, archive):
    site.archive = archive
    return SpeechModel(NAME, hashlib.sha256(archive).hexdigest())


def assert_installs_nothing(model, complaint):
    with pytest.raises(PatienceError, match=complaint) as refusal:
        list(download.install(model))
    assert "--model" in str(refusal.value)
    assert list(model.folder.parent.iterdir()) == []


def test_tests_cannot_reach_the_real_site():
    assert all(model.address.startswith("http://127.0.0.1:") for model in map(language_model, ["en", "nl"]))


def test_the_option_wins_over_the_environment_and_that_over_the_installed_model(site, tmp_path, monkeypatch):
    with pytest.raises(PatienceError, match="Run `patience download --lang nl`"):
        find_model("nl")
    language_model("nl").folder.mkdir(parents=True)
    assert find_model("nl") == language_model("nl").folder
    monkeypatch.setenv("PATIENCE_MODEL", str(tmp_path / "environment"))
    assert find_model("nl") == tmp_path / "environment"
    assert find_model("nl", tmp_path / "option") == tmp_path / "option"
    assert not site.requests


def test_a_model_loads_from_a_path_with_accents_even_one_folder_down(copy):
    assert Hearing(find_model("en", copy.parent)).hear(clip("ten of spades")).words[-1] == "spades"


def test_a_folder_with_no_model_is_refused(tmp_path):
    for folder in (tmp_path, tmp_path / "absent"):
        with pytest.raises(PatienceError, match="no speech model in"):
            Hearing(find_model("en", folder))


@pytest.mark.parametrize("part", ["graph/HCLr.fst", "graph/Gr.fst", "am/final.mdl", "ivector/final.ie"])
def test_a_model_with_a_cut_off_file_is_refused_without_a_crash(copy, part):
    os.truncate(copy / part, (copy / part).stat().st_size // 2)
    with pytest.raises(PatienceError, match="Unpack it again"):
        Hearing(copy)


@pytest.mark.parametrize("part", ["graph", "conf", "ivector"])
def test_a_half_unpacked_model_is_refused_without_a_crash(copy, part):
    shutil.rmtree(copy / part)
    with pytest.raises(PatienceError, match="damaged or incomplete"):
        Hearing(copy)


def test_a_passed_trial_is_remembered_until_a_file_changes(copy, monkeypatch):
    trial.check_model(copy)
    monkeypatch.setattr(trial, "_survives_trial", lambda folder: False)
    trial.check_model(copy)
    with (copy / "graph" / "HCLr.fst").open("r+b") as graph:
        graph.write(b"junk")
    with pytest.raises(PatienceError):
        trial.check_model(copy)


def test_a_model_with_no_run_time_grammar_is_heard_by_the_open_recogniser_alone(copy):
    shutil.rmtree(copy / "graph")
    (copy / "graph").mkdir()
    (copy / "graph" / "words.txt").write_text("<eps> 0\ncard 1\n")
    # The smallest ready-made graph, in OpenFst's format: any sound at all is the word "card".
    header = struct.pack("<ii6si8siiQqqq", 2125659606, 6, b"vector", 8, b"standard", 2, 0, 0, 0, 2, 2)
    states = [struct.pack("<fqiifi", final, 1, 1, word, 0, 1) for final, word in ((float("inf"), 1), (0, 0))]
    (copy / "graph" / "HCLG.fst").write_bytes(header + b"".join(states))

    hearing = Hearing(copy)
    hearing.expect([("next", "card")])
    guesses = hearing.hear(clip("next card")).hypotheses
    assert [(guess.words, guess.source) for guess in guesses] == [(("card",), OPEN)]


def test_a_first_run_retries_shows_progress_and_replaces_a_half_unpacked_model(site, archive, monkeypatch):
    model = offer(site, archive)
    monkeypatch.setattr(listener, "language_model", lambda _: model)
    monkeypatch.setattr(listener, "FIRST_RETRY", 0.1)
    (model.folder / "am").mkdir(parents=True)
    abandoned = model.folder.with_name(".download-old")
    abandoned.mkdir()
    os.utime(abandoned, (0, 0))
    site.stop_after = 1000
    statuses = []

    def reached(run, state):
        statuses.extend(event for event in run.poll() if isinstance(event, ModelStatus))
        return state in [status.state for status in statuses]

    with closing(listener.Listener()) as first_run:
        wait_for(lambda: reached(first_run, ModelState.FAILED))
        site.stop_after = None
        wait_for(lambda: reached(first_run, ModelState.READY))
    shares = [status.progress for status in statuses if status.state is ModelState.DOWNLOADING]
    assert shares == sorted(shares)
    assert len(set(shares)) > 100
    assert (shares[0], shares[-1]) == (0, 1)
    assert list(model.folder.parent.iterdir()) == [find_model("en")]

    site.requests.clear()
    statuses.clear()
    with closing(listener.Listener()) as second_run:
        wait_for(lambda: reached(second_run, ModelState.READY))
    assert not site.requests


@pytest.mark.parametrize("language", ["en", "nl"])
def test_a_wrong_download_installs_nothing(site, language):
    site.archive = b"<html>Sign in to use this network</html>"
    assert_installs_nothing(language_model(language), "checksum is wrong")


def test_an_added_languages_model_with_no_checksum_must_come_by_https(site, archive):
    (folder := own_packs() / "de").mkdir(parents=True)
    (folder / "language.toml").write_text('model = "vosk-model-small-de-0.15"')
    site.archive = archive
    assert_installs_nothing(language_model("de"), "did not come by HTTPS")
    assert "/vosk-model-small-de-0.15.zip" in str(site.requests)


def test_a_missing_download_installs_nothing(site):
    assert_installs_nothing(language_model("en"), "error 404")


@pytest.mark.parametrize("hangs", [False, True])
def test_a_cut_off_or_stalled_download_installs_nothing(site, monkeypatch, hangs):
    monkeypatch.setattr(download, "TIMEOUT", 0.5)
    site.stop_after, site.hangs = 500, hangs
    assert_installs_nothing(offer(site, bytes(1000)), "connection failed")


@pytest.mark.parametrize("name", ["../../../escaped", "{tmp}/escaped", "a\\..\\..\\escaped", "C:escaped"])
def test_an_archive_with_an_escaping_path_installs_nothing(site, tmp_path, name):
    assert_installs_nothing(offer(site, zipped({name.format(tmp=tmp_path): "x"})), "outside its folder")
    assert not list(tmp_path.rglob("*escaped"))


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"not an archive", "archive is damaged"),
        (zipped({"am/final.mdl": "model"}).replace(b"model", b"motel"), "archive is damaged"),
        (zipped({"am/final.mdl": "model"}), "does not load"),
        (zipped({}), "does not load"),
        (bytes(2001), "too large"),
    ],
    ids=["no archive", "bad checksum within", "no real model", "empty", "too large"],
)
def test_a_useless_archive_installs_nothing(site, monkeypatch, content, complaint):
    monkeypatch.setattr(download, "LARGEST", 2000)
    assert_installs_nothing(offer(site, content), complaint)


def test_an_abandoned_download_leaves_nothing(site):
    model = offer(site, bytes(1_000_000))
    with closing(download.install(model)) as shares:
        assert next(share for share in shares if share) < 1
    assert list(model.folder.parent.iterdir()) == []


def test_a_cache_that_cannot_be_written_is_explained(site, tmp_path):
    (tmp_path / "cache").write_text("a file in the way")
    with pytest.raises(PatienceError, match="Cannot save the speech model"):
        list(download.install(language_model("en")))
