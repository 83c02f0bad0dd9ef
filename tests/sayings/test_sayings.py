"""The sayings that the parser was tuned on stay right."""

from collections import Counter
from functools import cache
from pathlib import Path

import pytest

from benchmarks.sayings import try_sayings
from patience_app.teaching import trainer

HERE = Path(__file__).parent


@pytest.mark.parametrize(
    ("name", "language", "teaching"),
    [
        ("en-first", "en", None),
        ("en-first", "en", "en-plain"),
        ("en-tuning", "en", None),
        ("nl-tuning", "nl", None),
    ],
)
def test_natural_sayings(monkeypatch, name, language, teaching):
    # Most sayings start from the same lessons, which need training only once.
    run = trainer._run
    once = cache(lambda examples, doubtful: run(trainer.Job(language, examples, doubtful, None)))
    monkeypatch.setattr(trainer, "_run", lambda job: once(tuple(job.examples), tuple(job.doubtful)))
    after = teaching and HERE.parent / "research" / "replay" / "players" / f"{teaching}.jsonl"
    verdicts = Counter(verdict for _, _, verdict in try_sayings(HERE / f"{name}.jsonl", language, after))
    assert verdicts["wrong"] == 0
    assert verdicts["right"] >= 0.95 * verdicts.total()
