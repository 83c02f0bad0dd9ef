"""Reading recordings, and their sound features."""

import numpy as np
import pytest
import soundfile

from grammar_learner.sound.features import mfccs
from patience_app.errors import PatienceError
from patience_app.speech.audio import RATE, read_audio, to_audio, to_samples
from tests.support.speech import hiss, silence


def tone(hertz, seconds=1, rate=RATE):
    return 0.25 * np.sin(2 * np.pi * hertz * np.arange(seconds * rate) / rate)


@pytest.mark.parametrize(("name", "rate", "channels"), [("a.wav", 8000, 1), ("é.flac", 44_100, 2)])
def test_a_cut_from_any_rate_and_channels_comes_out_at_16_khz_mono(tmp_path, name, rate, channels):
    notes = np.concatenate([tone(hertz, rate=rate) for hertz in (300, 500, 700)])
    soundfile.write(tmp_path / name, np.tile(notes[:, None], channels), rate)
    assert len(read_audio(tmp_path / name)) == 3 * 2 * RATE
    cut = to_samples(read_audio(tmp_path / name, 1, 2))
    assert cut[200:-200] == pytest.approx(tone(500)[200:-200], abs=0.002)


@pytest.mark.parametrize(
    ("name", "start", "end", "complaint"),
    [
        ("absent.wav", None, None, "Cannot open"),
        ("text.wav", None, None, "Save it as WAV"),
        ("long.wav", 2, 1, "no sound between"),
        ("long.wav", -1, 1, "no sound between"),
        ("long.wav", 500, None, "no sound between"),
        ("long.wav", float("nan"), None, "no sound between"),
        ("long.wav", None, None, "at most 120 seconds"),
    ],
)
def test_a_bad_file_or_cut_is_refused_by_name(tmp_path, name, start, end, complaint):
    (tmp_path / "text.wav").write_text("not sound")
    soundfile.write(tmp_path / "long.wav", np.zeros(121 * 8000), 8000)
    with pytest.raises(PatienceError, match=complaint) as refusal:
        read_audio(tmp_path / name, start, end)
    assert name in str(refusal.value)


def test_features_have_a_row_each_10_ms_that_survives_storage_as_float16():
    sound = mfccs(hiss(0.5) + silence(0.505))
    assert (sound.shape, sound.dtype) == ((100, 13), np.float32)
    assert np.isfinite(sound).all()
    assert np.array_equal(sound, sound.astype(np.float16))


def test_loudness_moves_only_the_first_coefficient():
    samples = to_samples(hiss(0.5, 0.05))
    change = (mfccs(to_audio(2 * samples)) - mfccs(to_audio(samples))).mean(axis=0)
    # Four times the energy in each of 26 bands, through an orthonormal transform.
    assert change == pytest.approx([np.log(4) * np.sqrt(26)] + [0] * 12, abs=0.02)


def test_the_second_coefficient_tells_low_sounds_from_high():
    low, high = (mfccs(to_audio(tone(hertz)))[50, 1] for hertz in (300, 5000))
    assert low > 0 > high
