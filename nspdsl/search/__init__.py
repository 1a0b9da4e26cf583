"""Finds the programs that give a question's known answer, and ranks them by how well they fit its words."""

from nspdsl.search.annotation import Annotation, annotate

__all__ = ["Annotation", "annotate"]
