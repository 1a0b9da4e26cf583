"""The structure of a text, apart from its figures: sentences and words."""
