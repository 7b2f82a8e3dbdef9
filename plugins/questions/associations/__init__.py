"""The association game: solving puzzles, setting them, playing, and measuring."""

from .evaluation import evaluate_analogies, evaluate_pairs, evaluate_puzzles
from .game import play
from .setting import puzzle
from .solving import guess, solve

__all__ = [
    "evaluate_analogies",
    "evaluate_pairs",
    "evaluate_puzzles",
    "guess",
    "play",
    "puzzle",
    "solve",
]
