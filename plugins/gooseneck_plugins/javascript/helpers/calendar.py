from datetime import date

from gooseneck_plugins.rows.locales import locale_data


class Calendar:
    """For `lib/calendar.js`."""

    @staticmethod
    def week(year: int, month: int, day: int) -> int:
        # A script's years go beyond Python's, and the calendar repeats every 400.
        alike = year if 0 < year < 10_000 else 2000 + year % 400
        return locale_data().weeks.of_year(date(alike, month, day))
