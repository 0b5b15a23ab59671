"""Statements that can be run, a step of the proof at a time: the papers', and your own."""

from reductions.lemmas.finding import all_lemmas
from reductions.lemmas.lemma import Lemma, step
from reductions.lemmas.listing import describe_lemmas
from reductions.lemmas.results import Failure, LemmaResult, LemmaResults
from reductions.lemmas.search import check_lemmas

__all__ = [
    "Failure", "Lemma", "LemmaResult", "LemmaResults", "all_lemmas", "check_lemmas",
    "describe_lemmas", "step",
]  # fmt: skip
