"""The training process is frozen, slowed and killed for real."""

import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pytest

from benchmarks.players import PLAIN
from grammar_learner.examples import Utterance
from patience_app.errors import PatienceError
from patience_app.language.pack import load_language
from patience_app.storage.profiles import open_profile, throwaway_profile
from patience_app.teaching import worker
from patience_app.teaching.trainer import Job, Trainer
from patience_app.teaching.tutor import Tutor
from tests.support.faults import children_with, has_ended
from tests.support.faults import plant as plant
from tests.support.lessons import examples
from tests.support.speech import TIMEOUT, wait_for

MARK = "--multiprocessing-fork"
JOB = Job("en", examples(PLAIN, 5), [], None)


@pytest.fixture
def trainer(monkeypatch):
    monkeypatch.setattr(worker, "FROZEN_AFTER", 1.0)
    with closing(Trainer(background=True)) as trainer:
        yield trainer
    assert children_with(MARK) == []


@pytest.fixture
def before_training(plant):
    def install(code):
        plant(
            f"if {MARK!r} in sys.orig_argv:\n"
            "    import grammar_learner.training as module, signal, time\n"
            "    real = module.train\n"
            f"    module.train = lambda *given: (exec({code!r}), real(*given))[1]"
        )

    return install


def freeze():
    wait_for(lambda: children_with(MARK))
    (process,) = children_with(MARK)
    process.suspend()
    return process


def test_a_process_frozen_as_it_starts_is_replaced_while_the_window_only_polls(trainer):
    trainer.start(JOB)
    frozen, results = freeze(), []
    wait_for(lambda: results.append(trainer.result(wait=False)) or not trainer.busy)
    assert results[-1].trained.model.tagger and has_ended(frozen)


def test_a_process_frozen_between_jobs_is_replaced_though_the_job_overflows_its_pipe(trainer):
    trainer.start(JOB)
    trainer.result(wait=True)
    frozen = freeze()
    bulky = [replace(JOB.examples[0], utterance=Utterance.typed("x" * 300_000)), *JOB.examples]
    trainer.start(JOB._replace(examples=bulky))
    assert trainer.result(wait=True).phrases and has_ended(frozen)


@pytest.mark.parametrize("fault", ["os.kill(os.getpid(), signal.SIGSTOP)", "time.sleep(9999)", "while 1: 0"])
def test_a_job_that_always_hangs_is_given_up(trainer, before_training, monkeypatch, fault):
    monkeypatch.setattr(worker, "MOST_WORK", 2.0 if "while" in fault else 999)
    before_training(fault)
    trainer.start(JOB)
    with pytest.raises(PatienceError, match="could not be learned"):
        trainer.result(wait=True)
    assert not trainer.busy


def test_slow_work_that_outlasts_the_limit_is_left_to_finish(trainer, before_training, caplog):
    before_training("for _ in range(15): sum(range(2_000_000)); time.sleep(0.2)")
    trainer.start(JOB)
    assert trainer.result(wait=True).trained.model.tagger
    assert caplog.records == []


def test_closing_ends_a_frozen_process_without_waiting_for_the_limit(trainer, monkeypatch):
    monkeypatch.setattr(worker, "FROZEN_AFTER", 9999)
    trainer.start(JOB)
    frozen = freeze()
    trainer.close()
    assert has_ended(frozen)


@pytest.mark.parametrize("ending", ["exit", "kill"])
def test_a_frozen_process_goes_with_a_program_that_never_closed_it(ending):
    code = (
        "from patience_app.teaching.trainer import Job, Trainer\n"
        "trainer = Trainer(True); trainer.start(Job('en', [], [], None)); trainer.result(True)\n"
        "print(flush=True); input()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as game:
        game.stdout.readline()
        (frozen,) = children_with(MARK, game.pid)
        frozen.suspend()
        if ending == "kill":
            game.kill()
        game.communicate(b"\n", timeout=TIMEOUT)
    wait_for(lambda: has_ended(frozen))


def kill_with_the_tagger_written(plant, profile, memory):
    plant(
        f"if {MARK!r} in sys.orig_argv:\n"
        "    sys.modules['sklearn'] = None\n"
        "    from sklearn_crfsuite import CRF\n"
        "    fit = CRF.fit\n"
        "    CRF.fit = lambda *given: (fit(*given), os.kill(os.getpid(), 9))\n"
        f"    if not {memory}: del os.memfd_create"
    )
    with closing(Tutor(profile, load_language("en"), background=True)) as tutor, pytest.raises(PatienceError):
        tutor.retrain()
        tutor.wait()


def taggers_in(*folders):
    files = [path for folder in folders for path in folder.rglob("*") if path.is_file()]
    return [path for path in files if path.name != "lock" and path.read_bytes().startswith(b"lCRF")]


def test_a_killed_training_for_a_guest_leaves_no_file(plant, home, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with throwaway_profile() as profile:
        kill_with_the_tagger_written(plant, profile, memory=True)
    assert taggers_in(home, tmp_path) == []


def test_without_files_in_memory_forgetting_clears_what_a_kill_left(plant, home, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with open_profile("Ann") as profile:
        kill_with_the_tagger_written(plant, profile, memory=False)
        left = taggers_in(home, tmp_path)
        assert {(path.parent, path.stat().st_mode & 0o077) for path in left} == {(profile.path.parent, 0)}
        profile.forget_lessons([])
        assert taggers_in(home, tmp_path) == []
