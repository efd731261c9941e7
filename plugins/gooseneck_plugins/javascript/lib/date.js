// java.util.Date, which is what a Date field is to a script. Its common methods stay in the engine.
({ WIRE, ask, library }) => {
  class JavaDate {
    #date;
    #nanos;

    constructor(millis, nanos) {
      this.#date = new Date(millis);
      this.#nanos = nanos;
    }
    [WIRE]() {
      return { date: this.getTime(), nanos: this.#nanos };
    }
    [Symbol.toPrimitive](hint) {
      return hint === "number" ? this.getTime() : ask(["call", this, "toString"]);
    }
    getTime() {
      return this.#date.getTime();
    }
    setTime(millis) {
      this.#date.setTime(millis);
      this.#nanos &&= this.#date.getMilliseconds() * 1e6;
    }
    getYear() {
      return this.#date.getFullYear() - 1900;
    }
    setYear(year) {
      this.#date.setFullYear(1900 + Number(year));
    }
    clone() {
      return new JavaDate(this.getTime(), this.#nanos);
    }

    static {
      for (const part of ["Month", "Date", "Hours", "Minutes", "Seconds"]) {
        this.prototype[`set${part}`] = function (value) {
          this.#date[`set${part}`](value);
        };
      }
      for (const part of [
        "Month",
        "Date",
        "Day",
        "Hours",
        "Minutes",
        "Seconds",
        "TimezoneOffset",
      ]) {
        const read = Date.prototype[`get${part}`];
        this.prototype[`get${part}`] = function () {
          return read.call(this.#date);
        };
      }
    }
  }
  Object.setPrototypeOf(JavaDate.prototype, library("java").anyMethod);

  const isDate = (value) => value instanceof JavaDate || value instanceof Date;

  // A JavaScript date to compute with, from either kind.
  function copyOf(value) {
    if (!isDate(value)) throw new Error(`${value} is not a date`);
    return new Date(value.getTime());
  }

  return { copyOf, isDate, date: (millis, nanos) => new JavaDate(millis, nanos) };
};
