"""Events, kept as a vdir of iCalendar files."""
