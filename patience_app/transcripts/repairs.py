from patience_app.research.review.repairs import exclude, join, mark, pair, split, trim

__all__ = ["exclude", "join", "mark", "pair", "split", "trim"]
