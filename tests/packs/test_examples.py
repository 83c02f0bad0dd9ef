"""The markup of examples, the sentences that are made of it, and the model that they train."""

import re
import unicodedata
from itertools import product
from random import Random

import numpy as np
import pycrfsuite
import pytest

from grammar_learner.language.chain import STEP, Chain
from grammar_learner.language.examples import MOST_DEPTH, MOST_ITEMS, Word, read_examples
from grammar_learner.language.generator import Generator
from grammar_learner.language.model import StarterModel
from grammar_learner.language.training import train_starter
from patience_app.language.acts import ACTS, NOTHING, TAGS
from patience_app.language.orders import number_in
from patience_app.language.pack import load_language, read_pack
from patience_app.language.starter_models import examples_in, stored_model
from tests.support.packs import EXAMPLES, small_pack


def read(text):
    return read_examples({"all.txt": text}, {*ACTS, "undo", "hint"}, TAGS)


@pytest.mark.parametrize("code", ["en", "nl"])
def test_a_shipped_model_is_that_of_its_examples(code):
    language = load_language(code)
    assert language.examples is None, "Reading them would slow every start."
    model, examples = stored_model(language.folder, None), examples_in(language.folder, language.controls)
    assert model.fingerprint == examples.fingerprint, f"Run: uv run tools/train_starter.py {code}"


VARIATIONS = {
    "a byte order mark": lambda text: "\ufeff" + text,
    "Windows line ends": lambda text: text.replace("\n", "\r\n"),
    "old Mac line ends": lambda text: text.replace("\n", "\r"),
    "capitals in words": lambda text: text.replace("jack", "Jack").replace("would", "WOULD"),
    "accents apart": lambda text: unicodedata.normalize("NFD", text),
    "curly apostrophes": lambda text: text.replace("'", "\N{RIGHT SINGLE QUOTATION MARK}"),
    "stray spaces": lambda text: text.replace(" ", " \t\xa0"),
    "comments after": lambda text: text.replace("\n", " # why\n"),
}


@pytest.mark.parametrize("variation", VARIATIONS)
def test_ordinary_variations_read_the_same(variation):
    folder = small_pack()
    (folder / "examples" / "all.txt").rename(file := folder / "examples" / "All.TXT")
    file.write_bytes(VARIATIONS[variation](EXAMPLES).encode())
    file.with_name("._all.txt").write_bytes(b"\0\5\xff")
    assert read_pack(folder).examples.fingerprint == read(EXAMPLES).fingerprint


@pytest.mark.parametrize(
    "edit", [("jack knave", "knave jack"), ("5 play", "6 play"), ("four for", "four far")]
)
def test_whatever_changes_the_sentences_changes_the_fingerprint(edit):
    assert read(EXAMPLES.replace(*edit)).fingerprint != read(EXAMPLES).fingerprint


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("# A few", "A few", "in no section"),
        ("## undo", "## ways to undo", "one word"),
        ("2 undo", "2 undone", "is no act"),
        ("2 undo", "0 undo", "share above 0"),
        ("low 6 six", "low six", "Give a class"),
        ("jack knave", "jack, knave", "not one word"),
        ("take {that|it}", "take {that|it", "stray '{'"),
        ("take {that|it}", "take $it", "no $it"),
        ("take {that|it}", "take $card,move", "no $card,move"),
        ("take {that|it}", "take @high", "no @high"),
        ("take {that|it}", "take {$card|it}s", "joins a section"),
        ("take {that|it}", "take {that/D|it}/N", "unknown side or tag"),
        ("take {that|it}", "take $undo", "leads back"),
        ("take {that|it}", "{a|b}" * 40, "Too many choices"),
        ("take {that|it}", "{" * 5000 + "}" * 5000, "letters long"),
    ],
    ids=lambda text: text[:20],
)
def test_a_fault_is_named_with_its_line(right, wrong, cause):
    line = EXAMPLES[: EXAMPLES.index(right)].count("\n") + 1
    with pytest.raises(ValueError, match=rf"^all\.txt, line {line}: .*{re.escape(cause)}"):
        read(EXAMPLES.replace(right, wrong, 1))


def test_randomly_edited_examples_are_either_refused_or_usable():
    tokens, rng, usable = re.findall(r"\w+|\W", EXAMPLES), Random(0), []
    for seed in range(1500):
        edited = list(tokens)
        for _ in range(rng.randint(1, 3)):
            edited[rng.randrange(len(tokens))] = rng.choice(
                ["", rng.choice("{}|$@:/,'+#"), rng.choice(tokens)]
            )
        try:
            examples = read("".join(edited))
        except ValueError as error:
            assert re.match(r"all\.txt(, line \d+: |: no file has the section)", str(error))
        else:
            usable.append(examples)
            for words, tags, _ in Generator(examples, seed).sentences(40):
                assert len(words) == len(tags) and all(words)
    assert 100 < len(usable) < 1400
    for examples in usable[:10]:
        assert train_starter(examples, NOTHING, size=0.001).parse(("five", "on", "six")).acts


def test_no_sections_however_nested_make_an_endless_sentence():
    rng, causes = Random(0), set()
    for seed in range(150):
        depth, width = rng.choice([3, 8, MOST_DEPTH, 600]), rng.randint(1, 3)
        nested = "".join(f"## s{n}\n" + f"{{$s{n + 1}|$s{n + 1} a}} " * width + "\n" for n in range(depth))
        try:
            examples = read(f"{EXAMPLES}{nested}## s{depth}\nend\n## mix\n99 talk $s0")
        except ValueError as error:
            causes.add(re.search(r"line \d+: .*(deep|grow)", str(error))[1])
        else:
            causes.add("none")
            assert all(
                len(s.words) <= MOST_ITEMS for s in Generator(examples, seed).sentences(5, rough=False)
            )
    assert causes == {"deep", "grow", "none"}


def test_a_misunderstood_sentence_is_mended_by_one_example():
    def act(text):
        acts = (
            train_starter(read(text), NOTHING, size=0.01).parse(("leave", "the", "last", "one", "out")).acts
        )
        return max(acts, key=acts.get)

    assert act(EXAMPLES) == "talk"
    assert act(EXAMPLES + "## undo\nleave {the last|that} one out") == "undo"


def test_a_damaged_model_is_refused_or_unharmed():
    packed, rng = train_starter(read(EXAMPLES), NOTHING, size=0.002).to_bytes(), Random(0)
    whole, refused = StarterModel.from_bytes(packed).parse(("five", "on", "six")), 0
    for _ in range(300):
        at = rng.choice([rng.randrange(len(packed)), len(packed) - rng.randint(1, 350)])
        try:
            model = StarterModel.from_bytes(
                packed[:at] + rng.randbytes(1) + rng.choice([b"", packed[at + 1 :]])
            )
        except ValueError:
            refused += 1
        else:
            assert model.parse(("five", "on", "six")) == whole
    assert refused > 150


@pytest.mark.parametrize("seed", range(5))
def test_the_likeliest_labellings_have_the_chances_that_crfsuite_gives(tmp_path, seed):
    rng, labels, features = Random(seed), list("ABC"), list("uvwxyz")
    trainer, crf = pycrfsuite.Trainer(verbose=False), pycrfsuite.Tagger()
    for _ in range(12):
        trainer.append([rng.sample(features, 2) for _ in range(4)], rng.choices(labels, k=4))
    trainer.train(str(tmp_path / "model"))
    crf.open(str(tmp_path / "model"))
    info = crf.info()
    # The weights are left unrounded, so that any difference is the search's own.
    weights = np.array([[info.state_features.get((f, one), 0) / STEP for one in labels] for f in features])
    steps = np.array([[info.transitions.get((one, other), 0) for other in labels] for one in labels])
    for length in range(1, 5):
        items = [rng.sample([*features, "unseen"], 3) for _ in range(length)]
        crf.set(items)
        exact = {path: crf.probability(path) for path in product(labels, repeat=length)}
        chain = Chain.of(labels, features, weights, steps)
        every, few = chain.likeliest(items, len(exact), 0), chain.likeliest(items, 4, 0.01)
        assert {tuple(path): p for path, p in every} == pytest.approx(exact, abs=1e-5)
        assert every[0][0] == crf.tag()
        assert [p for _, p in few] == pytest.approx(sorted((exact[tuple(p)] for p, _ in few))[::-1], abs=1e-5)


def spoken(number):
    """The value of each word, as English says it."""
    for unit in (1000, 100):
        if number >= unit:
            return [*spoken(number // unit), unit, *spoken(number % unit)]
    return [n for n in ([number] if number < 20 else [number - number % 10, number % 10]) if n]


def test_a_number_is_read_in_words_or_digit_by_digit():
    rng = Random(0)
    for number in (*range(1, 2100), *(rng.randrange(1, 10**6) for _ in range(2000))):
        for values in (spoken(number), str(number), [number]):
            words = ("deal", *map(str, values))
            tags = ["+D", *"N" * len(values)]
            assert number_in(words, tags, "N", lambda word: Word("any", (word,))) == number, values
    assert number_in(("deal",), ["+D"], "N", lambda word: None) is None


def test_labelling_many_at_once_agrees_with_labelling_each():
    model = stored_model(load_language("en").folder, None)
    sentences = [one.words for one in Generator(read(EXAMPLES), 0).sentences(600) if len(one.words) == 5]
    items = [model.features.of_words(words) for words in sentences]
    assert len(items) > 20
    assert model.tagger.label_all(items) == [model.tagger.likeliest(one, 1, 0)[0][0] for one in items]
