"""Month names."""

from functools import cache


@cache
def month_numbers() -> dict[str, int]:
    """Each English month name and abbreviation, in lower case, with its number."""
    # Imported on first use: dateutil's parser takes longer to load than all of the tagger.
    from dateutil.parser import parserinfo

    return {name.lower(): number for number, names in enumerate(parserinfo.MONTHS, 1) for name in names}
