"""The page of figures and the README's summary, written from the stored results. The targets are here."""

import re
import textwrap
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from string import Template

from benchmarks.figures.results import COST, ROOT, Figures, Result

PAGE, README = ROOT / "docs" / "figures.md", ROOT / "README.md"
HEADING = "## How well it works"
_TIMES = "\N{MULTIPLICATION SIGN}"

Results = Mapping[str, Result]
Table = Iterator[Sequence[object]]  # The heads come first.

# With the least that `first_50` and `hands_free` should be, and the most for `wrong`.
_PLAYERS = (
    ("typed", "all", "Eight typed, in any words, with no starter vocabulary", 0.78, 0.99, 0.001),
    ("spoken", "synthetic", "Three synthetic voices: clear, noisy†, own words†", 0.90, 0.95, 0.003),
    ("spoken", "people", "Six real people", 0.60, 0.95, 0.003),
    ("spoken", "television", "Another†, over a television", None, 0.92, 0.003),
    ("spoken", "sentences", "One person's† fluent sentences", 0.75, 0.98, 0.003),
)
_MOST_NAGGED = 0.05
_MOST_WRONG_SAYINGS = 1 / 239
# With the most that the median and the 95th percentile should be, against plain Vosk's.
_SPEAKERS = (
    ("clear", "A clear synthetic voice", 0.22, 0.45),
    ("grid-2", "A person's† fluent sentences", 0.35, None),
    ("arabic-6", "A person who pauses between words", 0.6, None),
)
_GAMES = {
    "klondike": "Klondike",
    "freecell": "FreeCell",
    "spider-2": "Spider, two suits",
    "pyramid": "Pyramid",
    "tripeaks": "TriPeaks",
}
_PAPERS_FRAME_F = {"slots": 0.868, "crf": 0.761, "weak": ""}


def _percent(share: float) -> str:
    return f"{round(100 * share, 1):g}%"


def _beside(figure: str, target: str, met: bool) -> str:
    return f"{figure} ({target})" if met else f"**{figure}** ({target})"


def _share(some: float, of: float, least: float | None = None) -> str:
    figure = _percent(some / of)
    return figure if least is None else _beside(figure, f"≥{_percent(least)}", some / of >= least)


def _errors(some: int, of: int, most: float) -> str:
    return _beside(f"{some:,}/{of:,}", f"≤{_percent(most)}", some / of <= most)


def _ratio(ours: float, baseline: float, most: float | None = None) -> str:
    figure = f"{ours / baseline:.2f}{_TIMES}"
    return figure if most is None else _beside(figure, f"≤{most:g}{_TIMES}", ours <= most * baseline)


def _amount(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _replays(results: Results) -> Table:
    yield "Players", "Card moves", "Early", "Later", "Wrong", "Nagged"
    for part, row, name, early, later, wrong in _PLAYERS:
        if part in results:
            found = results[part].figures[row]
            yield (
                name,
                f"{found['first_50 of'] + found['hands_free of']:,}",
                _share(found["first_50"], found["first_50 of"], early),
                _share(found["hands_free"], found["hands_free of"], later),
                _errors(found["wrong"], found["wrong of"], wrong),
                _errors(found["nagged"], found["nagged of"], _MOST_NAGGED),
            )


def _cost(results: Results) -> Table:
    yield "Measure", "Patience", "Baseline", "Ratio"
    for part, result in results.items():
        for name, row in result.figures.items() if part.startswith(COST) else ():
            ours, baseline = row["ours"], row["baseline"]
            yield (
                name,
                f"{_amount(ours)} {row['unit']}",
                _amount(baseline),
                _ratio(ours, baseline, row["target"]),
            )


def _sayings(figures: Figures) -> Table:
    typed, spoken, dutch = (Counter(figures[row]) for row in ("typed", "spoken", "dutch"))
    yield "Sayings", "Right", "Wrong"
    for name, found, least in (
        ("English, typed", typed, 0.92),
        ("English, in four synthetic voices†", spoken, 0.87),
        ("Dutch, typed", dutch, typed["right"] / typed.total() - 0.05),
    ):
        right = _share(found["right"], found.total(), least)
        yield name, right, _errors(found["wrong"], found.total(), _MOST_WRONG_SAYINGS)


def _talk(figures: Figures) -> Table:
    yield "Talk", "Profile", "Answered", "Obeyed"
    for row, how, profile in (
        ("typed", "Typed", "New"),
        ("new", "Streamed", "New"),
        ("taught", "Streamed", "Taught"),
    ):
        found = Counter(figures[row])
        yield how, profile, found["answered"], _errors(found["obeyed"], found.total(), 0.001)


def _latency(figures: Figures) -> Table:
    yield "Speaker", "Commands timed", "Median", "95th percentile", "Processor time"
    for row, name, median, highest in _SPEAKERS:
        found = figures[row]
        waits = [
            f"{ours:.2f}/{plain:.2f} s: {_ratio(ours, plain, most)}"
            for measure, most in (("median", median), ("95th", highest))
            for ours, plain in [(found[measure], found[f"plain {measure}"])]
        ]
        processor = _ratio(found["processor"], found["plain processor"], 1)
        yield name, f"{found['timed']}/{found['commands']}", *waits, processor


def _guided(figures: Figures) -> Table:
    found = figures["all"]
    stops = sorted(int(name.split()[1]) for name in found if name.startswith("guided"))
    yield f"{found['players']} players", *(f"After {stop} utterances" for stop in stops)
    for way, name in (("guided", "Guided session"), ("ordinary", "Ordinary play")):
        yield name, *(_share(found[f"{way} {stop}"], found["players"]) for stop in stops)


def _games(figures: Figures) -> Table:
    found = Counter(figures["all"])
    yield *_GAMES.values(), "Wrong"
    wrong = f"{found['wrong']}/{sum(found[f'{kind} of'] for kind in _GAMES):,}"
    yield *(_share(found[kind], found[f"{kind} of"], 0.9) for kind in _GAMES), wrong


def _wins(figures: Figures) -> Table:
    found = figures["all"]
    ours, plain = (found[way] / found["wins"] for way in ("with tips", "without tips"))
    yield "Won", "Utterances a win", "Without tips", "Ratio"
    yield f"{found['wins']}/{found['deals']}", round(ours), round(plain), _ratio(ours, plain, 0.6)


def _scanning(figures: Figures) -> Table:
    found = figures["all"]
    steps = (f"{found[name] / found['moves']:.2f}" for name in ("steps", "flat steps"))
    yield "Moves", "Steps waited a move", "Flat scan", "Ratio in seconds"
    yield f"{found['moves']:,}", *steps, _ratio(found["seconds"], found["flat seconds"])


def _bed(figures: Figures) -> Table:
    outcomes = "Played right", "Played wrongly", "Asked", "Ignored"
    yield "Said", *outcomes
    for kind in ("commands", "talk"):
        yield kind.capitalize(), *(figures["all"].get(f"{kind}: {outcome}", 0) for outcome in outcomes)


def _atis(figures: Figures) -> Table:
    yield "Learner", "Utterances", "Tags right", "Frames right", "Frame F", "Published F"
    for learner, papers in _PAPERS_FRAME_F.items():
        found = figures[learner]
        shares = (
            _percent(found[name]) if name in found else "" for name in ("tag_accuracy", "frame_correctness")
        )
        yield f"`{learner}`", found["utterances"], *shares, f"{found['frame_f']:.3f}", papers


_TABLES: dict[str, Callable[[Figures], Table]] = {
    "sayings": _sayings,
    "talk": _talk,
    "latency": _latency,
    "guided": _guided,
    "games": _games,
    "wins": _wins,
    "scanning": _scanning,
    "bed": _bed,
    "atis": _atis,
}


def _markdown(table: Iterable[Sequence[object]]) -> str:
    rows = list(table)
    if len(rows) < 2:
        return "Not measured yet."
    rows.insert(1, ["---"] * len(rows[0]))
    return "\n".join(f"|{'|'.join(map(str, row))}|" for row in rows)


def _occasions(results: Results) -> str:
    parts = defaultdict(list)
    for part, result in results.items():
        parts[result.occasion].append(part)
    lines = [
        f"Version {one.version}, commit {one.commit}, measured on {one.date} with {one.computer}"
        + (f": {_named(names)}." if len(parts) > 1 else ".")
        for one, names in parts.items()
    ]
    if disturbed := [part for part, result in results.items() if result.disturbed]:
        lines.append(f"Other programs were at work while these were timed: {_named(disturbed)}.")
    return "\n".join(lines)


def _named(parts: Iterable[str]) -> str:
    return ", ".join(f"`{part}`" for part in parts)


def page(results: Results) -> str:
    tables = {
        part: table(results[part].figures) if part in results else () for part, table in _TABLES.items()
    }
    tables |= {"replays": _replays(results), "cost": _cost(results)}
    template = Template(Path(__file__).with_name("page.md").read_text(encoding="utf-8"))
    filled = {name: _markdown(table) for name, table in tables.items()}
    return template.substitute(filled, occasions=_occasions(results))


def _headlines(results: Results) -> Table:
    yield "Scripted players", "Card moves played with no question, after 50 commands", "Wrong moves"
    for part, row, name in (
        ("typed", "all", "Typed, in any words"),
        ("spoken", "synthetic", "Three synthetic voices"),
        ("spoken", "people", "Six real voices, in words that the recogniser lacks"),
    ):
        if part in results:
            found = results[part].figures[row]
            wrong = f"{found['wrong']} in {found['wrong of']:,}"
            yield name, _share(found["hands_free"], found["hands_free of"]), wrong


def _sentences(results: Results) -> Iterator[str]:
    if "sayings" in results:
        typed, spoken = (Counter(results["sayings"].figures[row]) for row in ("typed", "spoken"))
        yield (
            f"Of {typed.total()} model-written everyday sayings, a new profile got "
            f"{typed['right']} right and {typed['wrong']} wrong when typed, and "
            f"{spoken['right']} right and {spoken['wrong']} wrong in synthetic voices."
        )
    if "latency" in results:
        ours, plain = (
            [found[name] for found in results["latency"].figures.values()]
            for name in ("median", "plain median")
        )
        yield (
            f"A move typically comes {min(ours):.2f} to {max(ours):.2f} s after the last word, "
            f"where plain Vosk takes {min(plain):.2f} to {max(plain):.2f} s."
        )


def summary(results: Results) -> str:
    prose = textwrap.fill(" ".join(_sentences(results)), 120, break_on_hyphens=False)
    link = "[The figures](docs/figures.md) give the methods and the missed targets."
    return f"{HEADING}\n\n{_markdown(_headlines(results))}\n\n{prose}\n{link}\n\n"


def write(results: Results) -> None:
    section = re.compile(rf"^{HEADING}\n.*?(?=^## |\Z)", re.DOTALL | re.MULTILINE)
    readme, found = section.subn(lambda _: summary(results), README.read_text(encoding="utf-8"))
    if not found:
        raise LookupError(f'{README} has no section "{HEADING}". Put the heading back.')
    PAGE.write_text(page(results), encoding="utf-8")
    README.write_text(readme, encoding="utf-8")
