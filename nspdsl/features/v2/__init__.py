"""What version 2 adds to version 1: tables, periods, units and gaps, and signs that there is no answer."""
