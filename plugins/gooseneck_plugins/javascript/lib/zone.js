// JavaScript's Date in the run's time zone. The engine's own would go by that of the process.
({ construct, host }) => {
  const [PERIOD, fixed, ...range] = host("zone");
  const DAY = 86400000;
  const periods = new Map();
  let from = 0,
    until = 0,
    current = 0;

  function offsetAt(millis) {
    if (millis >= from && millis < until) return current;
    if (!(Math.abs(millis) <= 864e13)) return NaN;
    const period = Math.floor(millis / PERIOD);
    if (!periods.has(period)) periods.set(period, host("offsets", period));
    const offsets = periods.get(period);
    let at = offsets.length - 1;
    while (offsets[at][0] > millis) at--;
    from = offsets[at][0];
    current = offsets[at][1];
    until = offsets[at + 1]?.[0] ?? (period + 1) * PERIOD;
    return current;
  }
  if (fixed !== null) [from, until, current] = [-Infinity, Infinity, fixed];

  // A repeated time is the later one, and a skipped one moves forward.
  function instantOf(clock) {
    const after = offsetAt(clock + DAY);
    return clock - (offsetAt(clock - after) === after ? after : offsetAt(clock - DAY));
  }

  const own = Date.prototype;
  const { getTime, setTime, toUTCString } = own;
  const scratch = new Date(0);

  // A date whose UTC parts are those of the clock. It is valid until the next call.
  function clockOf(moment) {
    const millis = getTime.call(moment);
    setTime.call(scratch, millis + offsetAt(millis));
    return scratch;
  }

  const methods = {
    getTimezoneOffset() {
      return 0 - Math.trunc(offsetAt(getTime.call(this)) / 60000);
    },
    getYear() {
      return this.getFullYear() - 1900;
    },
    setYear(year) {
      return this.setFullYear(year >= 0 && year < 100 ? 1900 + Number(year) : year);
    },
  };
  const PARTS = "FullYear Month Date Day Hours Minutes Seconds Milliseconds".split(" ");
  for (const part of PARTS) {
    const read = own[`getUTC${part}`],
      write = own[`setUTC${part}`];
    function get() {
      return read.call(clockOf(this));
    }
    function set(...values) {
      const numbers = values.map(Number);
      return setTime.call(this, instantOf(write.apply(clockOf(this), numbers)));
    }
    methods[`get${part}`] = fixed === 0 ? read : get;
    if (write) methods[`set${part}`] = fixed === 0 ? write : set;
  }

  const two = (number) => String(number).padStart(2, "0");
  function spellings(moment) {
    const clock = clockOf(moment);
    const [weekday, day, month, year, time] = toUTCString.call(clock).split(/,? /);
    const hours = clock.getUTCHours(),
      minutes = -methods.getTimezoneOffset.call(moment);
    const offset = two(Math.trunc(Math.abs(minutes) / 60)) + two(Math.abs(minutes) % 60);
    return {
      Date: `${weekday} ${month} ${day} ${year}`,
      Time: `${time} GMT${minutes < 0 ? "-" : "+"}${offset}`,
      LocaleDate: `${two(clock.getUTCMonth() + 1)}/${day}/${year}`,
      LocaleTime: `${two(hours % 12 || 12)}${time.slice(2)} ${hours < 12 ? "AM" : "PM"}`,
    };
  }
  const spelling = (names, between) =>
    function () {
      if (Number.isNaN(getTime.call(this))) return "Invalid Date";
      const all = spellings(this);
      return names.map((name) => all[name]).join(between);
    };
  for (const name of ["Date", "Time", "LocaleDate", "LocaleTime"])
    methods[`to${name}String`] = spelling([name]);
  methods.toString = spelling(["Date", "Time"], " ");
  methods.toLocaleString = spelling(["LocaleDate", "LocaleTime"], ", ");

  const NAMES_ZONE = /\dZ$|\b(GMT|UTC?|Z|[ECMP][SD]T|[CEW]ES?T)\b|:\d\d(\.\d+)?( *[AP]M)? *[+-]\d/i;
  const ISO = /^([+-]\d\d)?\d{4}(-\d\d){0,2}(T[\d:.]+)?$/;

  function parse(given) {
    const text = String(given).trim();
    const iso = ISO.exec(text);
    if (iso ? !iso[3] : NAMES_ZONE.test(text)) return Date.parse(text);
    return instantOf(Date.parse(text + (iso ? "Z" : " GMT")));
  }

  function millisOf(given) {
    if (given.length > 1) return instantOf(Date.UTC.apply(null, given));
    const isText = typeof given[0] === "string" || given[0] instanceof String;
    return isText ? parse(given[0]) : given[0];
  }

  const ZonedDate = function (...given) {
    if (!new.target) return String(new Date());
    const millis = given.length ? millisOf(given) : Date.now();
    return new.target === ZonedDate ? new Date(millis) : construct(Date, [millis], new.target);
  };
  const define = (target, values) => {
    for (const [name, value] of Object.entries(values))
      Object.defineProperty(target, name, { value, writable: true, configurable: true });
  };
  ZonedDate.prototype = own;
  define(ZonedDate, { name: "Date", now: () => Date.now(), parse, UTC: Date.UTC });
  define(own, { ...methods, constructor: ZonedDate });

  return { Date: ZonedDate, instantOf, offsetAt, range };
};
