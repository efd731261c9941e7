// What the methods of a compatibility-mode Value do to its content.
({ ask, helper, library }) =>
  ({ numberOf, textOf }) => {
    const calendar = () => library("calendar");
    const symbols = (given) => given.map((symbol) => (symbol == null ? "" : textOf(symbol)));
    const ofDate = (change) => (millis, amount) => {
      const moment = library("date").shown(millis);
      change(moment, Math.trunc(numberOf(amount)));
      return library("date").millisOf(moment);
    };

    function substr(text, start, end = -1) {
      const bounds = [numberOf(start), numberOf(end)].filter((bound) => bound >= 0);
      return numberOf(start) < 0 ? text : ask(["call", text, "substring", ...bounds]);
    }

    const scaled =
      (round) =>
      (number, places = 0) =>
        round(number * 10 ** places) / 10 ** places;
    const halfEven = (number) =>
      Math.round(number) - (Math.abs(number % 1) === 0.5 && Math.round(number) % 2 !== 0);

    return {
      text: {
        upper: library("casing").upper,
        lower: library("casing").lower,
        initcap: (text) => library("text").initCap(text),
        trim: (text) => library("text").trim(text),
        ltrim: (text) => library("text").ltrim(text),
        rtrim: (text) => library("text").rtrim(text),
        lpad: (text, size, filler = " ") =>
          library("text").lpad(text, textOf(filler), numberOf(size)).slice(-numberOf(size)),
        rpad: (text, size, filler = " ") =>
          library("text").rpad(text, textOf(filler), numberOf(size)).slice(0, numberOf(size)),
        leftstr: (text, size) => text.slice(0, numberOf(size)),
        rightstr: (text, size) => text.slice(Math.max(text.length - numberOf(size), 0)),
        substr,
        replace: (text, ...given) => {
          const [old, replacement] = given.map((one) => (one === null ? null : textOf(one)));
          return old === null || replacement === null ? null : text.split(old).join(replacement);
        },
      },
      number: {
        ...Object.fromEntries(
          "abs acos asin atan ceil cos exp floor log sign sin sqrt tan"
            .split(" ")
            .map((name) => [name, Math[name]]),
        ),
        power: (number, exponent) => number ** numberOf(exponent),
        round: (number, places) =>
          places === undefined ? Math.round(number) : scaled(halfEven)(number, places),
      },
      arithmetic: {
        minus: (one, other) => one - other,
        multiply: (one, other) => one * other,
        divide: (one, other) => one / other,
        mod: (one, other) => one - other * Math.floor(one / other),
      },
      date: {
        add_days: ofDate((moment, days) => calendar().addDays(moment, days)),
        add_months: ofDate((moment, months) => calendar().addMonths(moment, months)),
        first_day: ofDate((moment) => moment.setDate(1)),
        last_day: ofDate((moment) => moment.setDate(calendar().daysInMonth(moment))),
      },
      conversions: {
        length: ["String", "Number", (text) => text.length],
        str2num: [
          "String",
          "Number",
          (text, ...mask) => helper("text", "readNumber", text, ...symbols(mask)),
        ],
        num2str: [
          "Number",
          "String",
          (number, ...mask) => helper("text", "writeNumber", number, ...symbols(mask)),
        ],
        str2dat: [
          "String",
          "Date",
          (text, mask) => helper("text", "str2date", text, textOf(mask)).getTime(),
        ],
        dat2str: [
          "Date",
          "String",
          (millis, ...mask) =>
            helper("text", "date2str", new Date(millis), ...symbols(mask.slice(0, 1))),
        ],
        dat2num: ["Date", "Number", (millis) => millis],
        num2dat: ["Integer", "Date", Number],
      },
    };
  };
