"""Whether a question is about a year that its document's tables lack."""

from nspdsl.features.v2.figures import periods_asked
from nspdsl.tagging import Prepared


def lacking_year(prepared: Prepared) -> int | None:
    """A year of the question's that stands nowhere in a document whose cells are by year."""
    passage = prepared.documents[0]
    years = [period.year for period in periods_asked(prepared) if period.year]
    # The text is searched first, so that most questions need no walk over a long document's tags.
    if not (unwritten := [year for year in years if not _is_written(year, passage.text)]):
        return None
    dated = [(tag, period.year) for tag in passage.tags if (period := tag.period)]
    if not any(tag.cell for tag, _ in dated):
        return None
    held = {year for _, year in dated}
    return next((year for year in unwritten if year not in held), None)


def _is_written(year: int, text: str) -> bool:
    """Two digits are enough for a fiscal year's end, as in 2018/19."""
    return str(year) in text or any(f"{mark}{year % 100:02}" in text for mark in "/-–'")
