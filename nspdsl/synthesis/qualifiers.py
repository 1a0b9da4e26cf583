"""The wordings of bounds and hedges. One that is listed twice is drawn twice as often."""

from nspdsl.language.bounds import BOUNDS

WORDINGS = {
    BOUNDS["over"]: ["more than", "more than", "more than", "over", "over", "in excess of", "upwards of"],
    BOUNDS["under"]: ["less than", "less than", "less than", "fewer than", "under", "below"],
    BOUNDS["at least"]: ["at least", "at least", "at least", "no fewer than", "no less than"],
    BOUNDS["up to"]: ["at most", "no more than", "up to", "not more than"],
}
HEDGES = [
    "about", "about", "about", "roughly", "roughly", "around", "approximately", "nearly", "almost",
    "close to", "some",
]  # fmt: skip
