"""Whether a question is about a year that its document's tables lack."""

from nspdsl.features.v2.figures import periods_asked
from nspdsl.tagging import Prepared


def lacking_year(prepared: Prepared) -> int | None:
    """A year of the question's that stands nowhere in a document whose cells are by year."""
    passage = prepared.documents[0]
    if not (asked := [period.year for period in periods_asked(prepared) if period.year]):
        return None
    held = {period.year for tag in passage.tags if (period := tag.period)}
    if not any(tag.cell and tag.period for tag in passage.tags):
        return None
    # Two digits are enough for a fiscal year's end, as in 2018/19.
    spellings = {year: (str(year), *(f"{mark}{year % 100:02}" for mark in "/-–'")) for year in asked}
    lacking = (year for year in asked if year not in held)
    return next((year for year in lacking if not any(each in passage.text for each in spellings[year])), None)
