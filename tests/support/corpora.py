"""Small corpora of each kind, written to order."""

import csv
import json
import random
from html.parser import HTMLParser
from pathlib import Path

from benchmarks.players import PLAIN, as_lines
from patience_app.research.replay.scripted import scripted_games

CITIES = ["boston", "denver", "new york", "rome", "san jose", "oslo"]


def flights(count=80, seed=0):
    """CoNLL text in which only the word before a city tells its slot."""
    rng, blocks = random.Random(seed), []
    for _ in range(count):
        goal, phrases = rng.choice(["flights", "fares"]), []
        for slot, city in zip(("from", "to"), rng.sample(CITIES, 2), strict=True):
            words = [f"{word}\t{'I' if i else 'B'}-{slot}" for i, word in enumerate(city.split())]
            phrases.append("\n".join([f"{slot}\tO", *words]))
        rng.shuffle(phrases)
        blocks.append("\n".join([f"# goal = {goal}", f"{goal}\tO", *phrases[: rng.choice([1, 2, 2])]]))
    return "\n\n".join(blocks) + "\n"


def replay_lines(commands=80):
    return as_lines(scripted_games([PLAIN], commands, seed=3))


def write(path, content):
    """Text, or the lines of a replay."""
    text = content if isinstance(content, str) else "".join(json.dumps(line) + "\n" for line in content)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def csv_rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


class Page(HTMLParser):
    """What is in a report."""

    def __init__(self, path):
        super().__init__()
        self.elements, self.links, self.text = [], [], ""
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.elements.append(tag)
        self.links += [value for name, value in attrs if name.endswith(("href", "src"))]

    def handle_data(self, data):
        self.text += data
