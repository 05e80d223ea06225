from .common import curves
from .melds import bars, shapes
from .scores import endings, leads, score_parts, score_spread, starting_hands

__all__ = [
    "bars",
    "curves",
    "endings",
    "leads",
    "score_parts",
    "score_spread",
    "shapes",
    "starting_hands",
]
