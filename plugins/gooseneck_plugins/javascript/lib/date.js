// java.util.Date, which is what a Date field is to a script. Its common methods stay in the engine.
({ WIRE, ask, library }) => {
  const { instantOf, offsetAt } = library("zone");
  const DAY = 86400000;
  const REFORM = Date.UTC(1582, 9, 15);

  // Java's calendar is Julian before the reform, and JavaScript's is not. So a date is computed on
  // as the JavaScript date with the same year, month and day, which is some days away.
  function lead(millis) {
    const clock = new Date(millis + offsetAt(millis));
    if (!(clock < REFORM)) return 0;
    const century = Math.floor((clock.getUTCFullYear() - (clock.getUTCMonth() < 2)) / 100);
    return (century - Math.floor(century / 4) - 2) * DAY;
  }
  const shown = (millis) =>
    new Date(millis > REFORM + DAY ? millis : millis - lead(millis - lead(millis)));
  function millisOf(moment) {
    const millis = moment.getTime();
    return millis > REFORM + DAY ? millis : millis + lead(millis);
  }

  class JavaDate {
    #date;
    #nanos;
    // As in Java, the parts that are set roll over only when something is asked.
    #pending;

    constructor(millis, nanos) {
      this.#date = shown(millis);
      this.#nanos = nanos;
    }
    [WIRE]() {
      return { date: this.getTime(), nanos: this.#nanos };
    }
    [Symbol.toPrimitive](hint) {
      return hint === "number" ? this.getTime() : ask(["call", this, "toString"]);
    }
    getTime() {
      return millisOf(this.#settled());
    }
    setTime(millis) {
      this.#date = shown(Number(millis));
      this.#pending = undefined;
      this.#nanos &&= this.#date.getMilliseconds() * 1e6;
    }
    getYear() {
      return this.#settled().getFullYear() - 1900;
    }
    getDay() {
      return dayOfWeek(this.#settled());
    }
    setYear(year) {
      this.#set("FullYear", 1900 + Number(year));
      // Java has already counted the years in a month such as 13, and these replace them.
      if (this.#pending.Month) this.#set("Month", ((this.#pending.Month % 12) + 12) % 12);
    }
    clone() {
      return new JavaDate(this.getTime(), this.#nanos);
    }
    #set(part, value) {
      (this.#pending ??= {})[part] = Number(value);
    }
    #settled() {
      if (!this.#pending) return this.#date;
      const part = (name) => this.#pending[name] ?? this.#date[`get${name}`]();
      const clock = new Date(this.#date.getMilliseconds());
      clock.setUTCFullYear(part("FullYear"), part("Month"), part("Date"));
      clock.setUTCHours(part("Hours"), part("Minutes"), part("Seconds"));
      this.#date.setTime(instantOf(clock.getTime()));
      this.#pending = undefined;
      return this.#date;
    }

    static {
      for (const part of ["Time", "Year", "Month", "Date", "Hours", "Minutes", "Seconds"]) {
        Object.defineProperty(this.prototype, part.toLowerCase(), {
          get() {
            return this[`get${part}`]();
          },
          set(value) {
            this[`set${part}`](value);
          },
        });
      }
      for (const part of ["Month", "Date", "Hours", "Minutes", "Seconds"]) {
        this.prototype[`set${part}`] = function (value) {
          this.#set(part, value);
        };
      }
      for (const part of ["Month", "Date", "Hours", "Minutes", "Seconds", "TimezoneOffset"]) {
        const read = Date.prototype[`get${part}`];
        this.prototype[`get${part}`] = function () {
          return read.call(this.#settled());
        };
      }
    }
  }
  const { classNamed, membersOf } = library("java");
  const members = membersOf(() => classNamed("java.sql.Timestamp"));
  // Scripts tell the two kinds of date apart by what only JavaScript's has.
  const lacking = ["getFullYear", "getMilliseconds", "toISOString", "toDateString"];
  const absent = Object.fromEntries(lacking.map((name) => [name, undefined]));
  Object.setPrototypeOf(JavaDate.prototype, Object.setPrototypeOf(absent, members));

  const isDate = (value) => value instanceof JavaDate || value instanceof Date;

  // A JavaScript date to compute with, from either kind.
  function copyOf(value) {
    if (!isDate(value)) throw new Error(`${value} is not a date`);
    return shown(value.getTime());
  }

  const date = (millis, nanos) => new JavaDate(millis, nanos);
  const dayOfWeek = (moment) => new Date(millisOf(moment)).getDay();

  return { copyOf, date, dayOfWeek, isDate, millisOf, shown };
};
