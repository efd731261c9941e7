// Masks for the helpers. Shortcuts do what they are sure of, and leave the rest to Python.
({ helper, library, remembered }) => {
  const DIGITS = {
    y: (moment, count) => (count === 2 ? moment.getFullYear() % 100 : moment.getFullYear()),
    M: (moment) => moment.getMonth() + 1,
    d: (moment) => moment.getDate(),
    H: (moment) => moment.getHours(),
    m: (moment) => moment.getMinutes(),
    s: (moment) => moment.getSeconds(),
    S: (moment) => moment.getMilliseconds(),
  };
  const WIDTHS = { y: 4, M: 2, d: 2, H: 2, m: 2, s: 2, S: 3 };

  // `prepare` gives the shortcut for a mask, if it has one. That gives null where it is not sure.
  function withShortcut(prepare, exactly) {
    const shortcuts = new Map();
    return (value, ...mask) => {
      if (mask.length === 1) {
        const pattern = String(mask[0]);
        if (!shortcuts.has(pattern)) {
          if (shortcuts.size > 100) shortcuts.clear();
          shortcuts.set(pattern, prepare(pattern));
        }
        const result = shortcuts.get(pattern)?.(value);
        if (result) return result;
      }
      return exactly.apply(null, [value].concat(mask.map(String)));
    };
  }

  function dateTokens(mask, fits) {
    const tokens = helper("text", "dateTokens", mask).map(([text, count]) => ({ text, count }));
    return tokens.every(({ text, count }) => !count || fits(text, count)) ? tokens : null;
  }

  function dateWriter(mask) {
    const tokens = dateTokens(mask, (text, count) => text in DIGITS && (text !== "M" || count < 3));
    if (!tokens) return null;
    // Many rows share a date.
    const known = new Map();
    return (moment) => {
      let written = known.get(moment.getTime());
      if (written) return written;
      if (!(moment.getFullYear() > 1900)) return null;
      written = "";
      for (let at = 0; at < tokens.length; at++) {
        const { text, count } = tokens[at];
        written += count ? `${DIGITS[text](moment, count)}`.padStart(count, "0") : text;
      }
      if (known.size < 5000) known.set(moment.getTime(), written);
      return written;
    };
  }

  function dateReader(mask) {
    const tokens = dateTokens(mask, (text, count) => WIDTHS[text] === count);
    if (!tokens || tokens.some(({ text, count }) => !count && /\d/s.test(text))) return null;
    const spell = ({ text, count }) =>
      count ? `(${"\\d".repeat(count)})` : text.replace(/\W/gs, "\\$&");
    const shape = new RegExp(`^${tokens.map(spell).join("")}$`, "s");
    const letters = tokens.filter(({ count }) => count).map(({ text }) => text);
    const { instantOf } = library("zone"),
      { date } = library("date");
    return (text) => {
      const found = shape.exec(text);
      if (!found) return null;
      const parts = { y: 1970, M: 1, d: 1, H: 0, m: 0, s: 0, S: 0 };
      for (let at = 0; at < letters.length; at++) parts[letters[at]] = +found[at + 1];
      const { y, M, d, H, m, s, S } = parts;
      return y > 1600 && y < 9000 ? date(instantOf(Date.UTC(y, M - 1, d, H, m, s, S))) : null;
    };
  }

  function numberWriter(mask) {
    const plain = helper("text", "plainNumberMask", mask);
    if (!plain) return null;
    const { positive, negative, whole: width, least, most, group, decimal, grouping } = plain;
    return (number) => {
      const size = Math.abs(number);
      // JavaScript rounds an exact tie upwards, and Java to the even digit.
      if (!(size >= 1e-3 && size < 1e9) || (size * 2 ** (most + 1)) % 2 === 1) return null;
      const digits = size.toFixed(most);
      const point = most ? digits.length - most - 1 : digits.length;
      let end = digits.length;
      while (end > point + 1 + least && digits[end - 1] === "0") end--;
      const fraction = end > point + 1 ? decimal + digits.slice(point + 1, end) : "";
      let whole = digits[0] === "0" && fraction ? "" : digits.slice(0, point);
      whole = whole.padStart(width, "0");
      for (let at = whole.length - group; group && at > 0; at -= group)
        whole = whole.slice(0, at) + grouping + whole.slice(at);
      const affixes = number < 0 ? negative : positive;
      return affixes[0] + whole + fraction + affixes[1];
    };
  }

  return {
    readDate: withShortcut(dateReader, remembered("helper", "text", "str2date")),
    writeDate: withShortcut(dateWriter, (moment, ...mask) =>
      helper("text", "date2str", library("date").date(library("date").millisOf(moment)), ...mask),
    ),
    writeNumber: withShortcut(numberWriter, remembered("helper", "text", "num2str")),
  };
};
