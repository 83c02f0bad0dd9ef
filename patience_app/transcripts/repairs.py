from patience_app.research.review.repairs import exclude, join, mark, pair, split, trim
from patience_app.research.study.visit import Mark

__all__ = ["Mark", "exclude", "join", "mark", "pair", "split", "trim"]
