"""The parts of the installer's build that need no Wine."""

import json
import sys

import pytest
from click.testing import CliRunner

from patience_app.errors import PatienceError
from patience_app.pack_files import packs
from patience_app.speech.download import install
from patience_app.speech.model_check import check_model
from patience_app.speech.models import SpeechModel, find_model, language_model
from patience_app.speech.shared_encoder import find_encoder
from tools.installer import build
from tools.installer.licences import licences
from tools.installer.wine import BuildError


@pytest.fixture
def bundle(tmp_path, monkeypatch, encoder_folder):
    """Both languages, as the frozen game would find them. The models are only marks."""
    for language in packs():
        (tmp_path / language / "am").mkdir(parents=True)
        (tmp_path / language / "am" / "final.mdl").write_text(language)
    folders = {language: tmp_path / language for language in packs()}
    build.add_models(tmp_path / "runtime" / "models", folders, build.obtain_encoder(encoder_folder))
    monkeypatch.setattr(sys, "_MEIPASS", str(tmp_path / "runtime"), raising=False)
    return tmp_path / "runtime"


def test_the_game_finds_each_bundled_model(bundle):
    assert [(find_model(language) / "am" / "final.mdl").read_text() for language in packs()] == list(packs())
    assert find_encoder().is_relative_to(bundle)


def test_a_damaged_bundled_model_is_mended_without_a_terminal(bundle):
    for attempt in (lambda: check_model(find_model("en")), lambda: list(install(language_model("en")))):
        with pytest.raises(PatienceError, match=r"nstall Patience again") as refusal:
            attempt()
        assert "--model" not in str(refusal.value)


def test_a_model_that_is_not_given_is_fetched(model_folder, monkeypatch):
    monkeypatch.setattr("tools.installer.build.language_model", lambda _: SpeechModel("absent", "0"))
    assert build.obtain_models([f"EN={model_folder}"]) == {"en": model_folder}
    with pytest.raises(PatienceError, match=r"error 404.*absent\.zip"):
        build.obtain_models([f"en={model_folder}", "nl"])


@pytest.mark.parametrize(
    ("option", "complaint"),
    [
        ("--model={}", "is not LANG or LANG=DIR"),
        ("--model=en=", "is not LANG"),
        ("--model=en={}", "no speech model"),
    ],
)
def test_a_wrong_model_is_refused_before_any_work(tmp_path, monkeypatch, option, complaint):
    monkeypatch.setattr(build, "TOOLS", ())
    places = [f"--cache={tmp_path / 'cache'}", f"--output={tmp_path / 'output'}"]
    result = CliRunner().invoke(build.main, [option.format(tmp_path), *places])
    assert result.exit_code == 1 and complaint in result.output
    assert list(tmp_path.iterdir()) == []


def test_nothing_is_bundled_without_its_licence(tmp_path, monkeypatch):
    monkeypatch.setattr("tools.installer.licences._text_file", lambda name: build.ROOT / "LICENSE")
    site = tmp_path / "Lib" / "site-packages"
    for name, files in {"proper": ["proper.py", "proper-1.dist-info/LICENSE"], "bare": ["bare.py"]}.items():
        (site / f"{name}-1.dist-info").mkdir(parents=True)
        (site / f"{name}-1.dist-info" / "METADATA").write_text(f"Name: {name}\nVersion: 1\n")
        (site / f"{name}-1.dist-info" / "RECORD").write_text("".join(f"{file},,\n" for file in files))
        for file in files:
            (site / file).write_text(f"The terms of {name}")
    assert "The terms of proper" in licences(tmp_path, [site / "proper.py"])
    assert "The terms of proper" not in licences(tmp_path, [])
    with pytest.raises(BuildError, match="bare carries no licence"):
        licences(tmp_path, [site / "bare.py"])
    with pytest.raises(BuildError, match="in no package"):
        licences(tmp_path, [tmp_path / "stray.dll"])


@pytest.mark.parametrize(("package", "file"), [("ucrt", "ucrtbase.dll"), ("vc14_runtime", "msvcp140.dll")])
def test_a_library_whose_terms_forbid_it_is_not_shipped(tmp_path, package, file):
    (tmp_path / "conda-meta").mkdir()
    record = {"name": package, "version": "1", "files": [file], "extracted_package_dir": str(tmp_path)}
    (tmp_path / "conda-meta" / f"{package}.json").write_text(json.dumps(record))
    with pytest.raises(BuildError, match=f"terms of {package} forbid shipping"):
        licences(tmp_path, [tmp_path / file])
