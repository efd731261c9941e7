from datetime import date

from gooseneck_plugins.rows.date_locales import Weeks


class Calendar:
    """For `lib/calendar.js`."""

    @staticmethod
    def week(year: int, month: int, day: int) -> int:
        # A script's years go beyond Python's, and the calendar repeats every 400.
        return Weeks().of_year(date(2000 + year % 400, month, day))
