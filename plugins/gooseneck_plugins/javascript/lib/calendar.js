// Kettle's helpers for dates.
({ host, library, remembered }) => {
  const { orElse } = library("nulls");
  const { copyOf, date, dayOfWeek, isDate, millisOf } = library("date");
  const { instantOf, offsetAt } = library("zone");
  const { readDate, writeDate } = library("masks");
  const DAY = 86400000;
  const MILLISECONDS = { ss: 1000, mi: 60000, hh: 3600000, d: DAY, w: 7 * DAY };
  const countsWallClock = (host("getGlobal", "KETTLE_DATEDIFF_DST_AWARE") || "Y") === "Y";

  const unitOf = (unit) => String(unit).toLowerCase();
  const wallClock = (moment) => millisOf(moment) + offsetAt(moment.getTime());
  const isWorking = (moment) => dayOfWeek(moment) % 6 !== 0;
  const daysInMonth = (moment, month = moment.getMonth()) =>
    new Date(new Date(0).setUTCFullYear(moment.getFullYear(), month + 1, 0)).getUTCDate();

  // Java moves a skipped time back, unless that leaves the day.
  function addDays(moment, days) {
    const later = moment.getTime() + days * DAY;
    const wanted = later + offsetAt(moment.getTime());
    const kept = wanted - offsetAt(later);
    const staysInDay = Math.floor((kept + offsetAt(kept)) / DAY) === Math.floor(wanted / DAY);
    moment.setTime(staysInDay ? kept : later);
  }

  // Counted from the first of a month.
  function dayFrom(month, moment) {
    const first = millisOf(new Date(new Date(0).setUTCFullYear(moment.getFullYear(), month)));
    return Math.floor((wallClock(moment) - first) / DAY) + 1;
  }

  function addMonths(moment, months) {
    if (!months) return;
    const month = moment.getMonth() + months;
    moment.setMonth(month, Math.min(moment.getDate(), daysInMonth(moment, month)));
  }

  function dateAdd(start, given, amount) {
    const moment = copyOf(start),
      unit = unitOf(given),
      count = amount | 0;
    if (unit === "y" || unit === "m") addMonths(moment, unit === "y" ? 12 * count : count);
    else if (unit === "d" || unit === "w") addDays(moment, unit === "w" ? 7 * count : count);
    else if (unit === "wd")
      for (let done = 0; done < count; done += isWorking(moment)) addDays(moment, 1);
    else moment.setTime(moment.getTime() + count * (MILLISECONDS[unit] ?? 0));
    return date(millisOf(moment));
  }

  function workingDays(start, end) {
    const direction = end < start ? 1 : -1;
    let count = 0;
    for (; direction * (start - end) > 0; addDays(end, direction)) count += isWorking(end);
    return count;
  }

  function dateDiff(from, to, given) {
    const start = copyOf(from),
      end = copyOf(to),
      unit = unitOf(given);
    const years = end.getFullYear() - start.getFullYear();
    if (unit === "y") return years;
    if (unit === "m") return 12 * years + end.getMonth() - start.getMonth();
    if (unit === "wd") return workingDays(start, end);
    const millis = countsWallClock ? wallClock(end) - wallClock(start) : end - start;
    return Math.trunc(millis / (MILLISECONDS[unit] ?? DAY)) + 0;
  }

  function getDayNumber(moment, unit) {
    if (unit === "m") return moment.getDate();
    if (unit === "w") return dayOfWeek(moment) + 1;
    return unit === "wm" ? Math.ceil(dayFrom(moment.getMonth(), moment) / 7) : dayFrom(0, moment);
  }

  const weekOfDay = remembered("helper", "calendar", "week");
  const week = (moment) =>
    isNaN(moment) ? NaN : weekOfDay(moment.getFullYear(), moment.getMonth() + 1, moment.getDate());

  function truncDate(given, level) {
    const moment = copyOf(given);
    // All at once: on the way, the clock may show a time that was skipped.
    const clock = new Date(moment.getTime() + offsetAt(moment.getTime()));
    const cuts = [
      ["Milliseconds", 0],
      ["Seconds", 0],
      ["Minutes", 0],
      ["Hours", 0],
      ["Date", 1],
      ["Month", 0],
    ];
    if (!(level >= 0 && level <= 5)) throw new Error("truncDate needs a level from 0 to 5");
    for (const [part, value] of cuts.slice(0, Number(level) + 1)) clock[`setUTC${part}`](value);
    moment.setTime(instantOf(clock.getTime()));
    return date(millisOf(moment));
  }

  function getFiscalDate(given, firstDay) {
    const moment = copyOf(given);
    const start = readDate(`${firstDay}${moment.getFullYear()}`, "dd.MM.yyyy");
    const days = Math.trunc((millisOf(moment) - start.getTime()) / DAY);
    return date(instantOf(Date.UTC(moment.getFullYear() + 1, 0, 1 + days)));
  }

  function date2str(...given) {
    given[0] = copyOf(given[0]);
    return writeDate.apply(null, given);
  }

  const part = (read) => orElse(NaN, 1, (given, unit) => read(copyOf(given), unitOf(unit)));

  return {
    addDays,
    addMonths,
    daysInMonth,
    date2str: orElse(null, 4, date2str),
    str2date: orElse(null, 4, (...given) => readDate.apply(null, given.map(String))),
    dateAdd: orElse(null, 3, dateAdd),
    dateDiff: orElse(NaN, 3, dateDiff),
    truncDate: orElse(null, 1, truncDate),
    getFiscalDate: orElse(null, 2, getFiscalDate),
    getNextWorkingDay: orElse(null, 1, (given) => dateAdd(given, "wd", 1)),
    isDate: orElse(null, 1, isDate),
    isWorkingDay: orElse(null, 1, (given) => isWorking(copyOf(given))),
    getDayNumber: part(getDayNumber),
    year: part((moment) => moment.getFullYear()),
    quarter: part((moment) => Math.floor(moment.getMonth() / 3) + 1),
    month: part((moment) => moment.getMonth()),
    week: part(week),
  };
};
