from patience_app.research.review.collection import open_study

__all__ = ["open_study"]
