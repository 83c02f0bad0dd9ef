"""Files that were written to a pipe, cut short or damaged."""

import json
import struct

import numpy as np
import pytest
import soundfile
from click.testing import CliRunner

from patience_app.cli.main import main
from patience_app.errors import PatienceError
from patience_app.game.cards import FULL_DECK, format_deck
from patience_app.speech.audio import RATE, check_audio, read_audio
from patience_app.storage.roster import profile_names


def recording(path):
    soundfile.write(path, np.random.default_rng(0).integers(-3000, 3000, 10 * RATE + 123, "int16"), RATE)
    return path


def piped_flac(data):
    """The frame sizes, length and checksum in its header are left at zero."""
    return data[:12] + bytes(6) + data[18:21] + bytes([data[21] & 0xF0]) + bytes(20) + data[42:]


def piped_wav(whole, samples):
    return lambda data: (
        data[:4] + struct.pack("<I", whole) + data[8:40] + struct.pack("<I", samples) + data[44:]
    )


@pytest.mark.parametrize(
    ("name", "pipe"),
    [
        ("a.flac", piped_flac),
        ("a.wav", piped_wav(0xFFFF_FFFF, 0xFFFF_FFFF)),
        ("a.wav", piped_wav(0x7FFF_F024, 0x7FFF_F000)),
        ("a.wav", piped_wav(36, 0)),
        ("a.wav", piped_wav(0, 0)),
    ],
)
def test_a_file_written_to_a_pipe_reads_like_a_clean_one(tmp_path, name, pipe):
    clean, piped = recording(tmp_path / name), tmp_path / f"piped-{name}"
    piped.write_bytes(written := pipe(clean.read_bytes()))
    for cut in [(None, None), (2, 3), (9.5, None), (9.5, 500)]:
        assert read_audio(piped, *cut) == read_audio(clean, *cut)
    with pytest.raises(PatienceError, match=r"within its 10\.01 seconds"):
        read_audio(piped, 11)
    assert piped.read_bytes() == written


@pytest.mark.parametrize(
    ("name", "change"), [("a.flac", bytes), ("a.flac", piped_flac), ("a.wav", bytes), ("a.ogg", bytes)]
)
def test_only_what_is_left_of_a_truncated_file_is_read(tmp_path, name, change):
    path = recording(tmp_path / name)
    early, data = read_audio(path, 1, 2), change(path.read_bytes())
    path.write_bytes(data[: len(data) * 6 // 10])
    assert read_audio(path, 1, 2) == early
    for cut in [(None, None), (4, 8), (8, 9)]:
        with pytest.raises(PatienceError, match=f"{name} is cut short"):
            check_audio(path, *cut)


@pytest.mark.parametrize("name", ["a.flac", "a.ogg"])
def test_damage_within_a_cut_is_found(tmp_path, name):
    data = (path := recording(tmp_path / name)).read_bytes()
    middle = len(data) // 2
    path.write_bytes(data[:middle] + bytes(500) + data[middle + 500 :])
    with pytest.raises(PatienceError, match=r"damaged between 2\.00 and 7\.00"):
        check_audio(path, 2, 7)


def test_a_replay_with_a_truncated_file_teaches_nothing(tmp_path):
    path = recording(tmp_path / "a.flac")
    path.write_bytes(path.read_bytes()[:100_000])
    lines = [
        {"deck": format_deck(FULL_DECK)},
        {"say": "deal", "move": "deal"},
        {"audio": "a.flac", "start": 8, "end": 9, "move": "deal"},
    ]
    (replay := tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, lines)))
    result = CliRunner().invoke(main, ["replay", str(replay), "--profile", "Ann"])
    assert result.exit_code == 1
    assert "line 3" in result.output and "cut short" in result.output
    assert profile_names() == []
