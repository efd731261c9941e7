// Kettle's helpers for text and numbers. Masks and Java's regular expressions are left to Python.
({ WIRE, ask, helper, library, remembered }) => {
  const { orElse, ofText } = library("nulls");
  const { initCap, lower, upper } = library("casing");
  const inPython = (name) => {
    const run = remembered("helper", "text", name);
    return (...given) => run.apply(null, given.map(String));
  };
  const [readNumber, replaceAll] = ["str2num", "replaceAll"].map(inPython);
  const isLiteral = (pattern, replacement) =>
    /^[^\\^$.|?*+()[\]{}]+$/s.test(pattern) && !/[\\$]/s.test(replacement);

  function pad(text, filler, size, join) {
    if (filler === null || size === null) return null;
    const missing = Math.trunc(size) - text.length;
    if (!(missing > 0)) return text;
    if (String(filler) === "") throw new Error("there is no text to pad with");
    return join(String(filler).repeat(Math.ceil(missing / String(filler).length)));
  }

  function replace(text, ...pairs) {
    if (pairs.length % 2) throw new Error("replace needs a replacement for each pattern");
    if (pairs[0] === null) return null;
    for (let at = 0; at < pairs.length; at += 2) {
      const pattern = String(pairs[at]);
      const replacement = String(pairs[at + 1]);
      text = isLiteral(pattern, replacement)
        ? text.replaceAll(pattern, replacement)
        : replaceAll(text, pattern, replacement);
    }
    return text;
  }

  function substr(text, start, length = Infinity) {
    const from = Math.round(start) || 0;
    if (from < 0 || from > text.length)
      throw new Error(`substr: ${from} is outside a text of length ${text.length}`);
    return text.substr(from, Math.round(length));
  }

  function decode(value, ...choices) {
    for (let at = 0; at + 1 < choices.length; at += 2)
      if (choices[at] === value) return choices[at + 1];
    return choices.length % 2 ? choices.at(-1) : value;
  }

  function fillString(character, count) {
    if (String(character).length !== 1) throw new Error("fillString needs one character");
    return String(character).repeat(count);
  }

  function luhnCheck(number) {
    const digits = [...String(number)].reverse().map((digit) => parseInt(digit, 10));
    const weighted = digits.map((digit, at) => (at % 2 ? 2 * digit - 9 * (digit > 4) : digit));
    return weighted.reduce((sum, digit) => sum + digit, 0) % 10 === 0;
  }

  function num2str(number, ...mask) {
    if (isNaN(number)) throw new Error(`num2str: ${number} is not a number`);
    return library("masks").writeNumber.apply(null, [Number(number)].concat(mask));
  }

  let decimal;
  const hasPoint = () => (decimal ??= helper("text", "plainNumberMask", "").decimal) === ".";
  const str2num = (...given) =>
    given.length === 1 && /^-?\d+(\.\d+)?$/s.test(given[0]) && hasPoint()
      ? Number(given[0])
      : readNumber.apply(null, given);

  const str2RegExp = (text, pattern) =>
    library("java").fromJava(ask(["helper", "text", "groups", String(text), String(pattern)]));

  return {
    abs: orElse(NaN, 1, Math.abs),
    ceil: orElse(NaN, 1, Math.ceil),
    floor: orElse(NaN, 1, Math.floor),
    trunc: orElse(null, 1, Math.floor),
    isNum: orElse(null, 1, (value) => !isNaN(value) && !(value[WIRE] && isNaN(String(value)))),
    num2str: orElse(null, 3, num2str),
    str2num: orElse(NaN, 3, str2num),
    LuhnCheck: luhnCheck,

    decode: orElse(null, 2, decode),
    fillString: orElse(null, 2, fillString),
    indexOf: (text, part, start = 0) =>
      text == null || part === null ? -1 : String(text).indexOf(part, Math.round(start)),
    lower: ofText(lower),
    upper: ofText(upper),
    initCap: (text) => initCap(String(text)),
    lpad: ofText((text, filler, size) => pad(text, filler, size, (padding) => padding + text)),
    rpad: ofText((text, filler, size) => pad(text, filler, size, (padding) => text + padding)),
    trim: ofText((text) => text.replace(/^[ \t-\r]+|[ \t-\r]+$/gs, "")),
    ltrim: ofText((text) => text.replace(/^[ \t-\r]+/s, "")),
    rtrim: ofText((text) => text.replace(/[ \t-\r]+$/s, "")),
    substr: ofText(substr),
    replace: ofText(replace),
    removeCRLF: ofText((text) => text.replace(/[\r\n]/gs, "")),
    getDigitsOnly: (text) => (String(text) ? String(text).replace(/\P{Nd}/gu, "") : null),
    removeDigits: (text) => (String(text) ? String(text).replace(/\p{Nd}/gu, "") : null),

    isEmpty: (text) => ofText((given) => given === "")(text) ?? true,
    isMailValid: (text) =>
      ofText((given) => given.includes("@") && given.includes("."))(text) ?? false,
    isCodepage: orElse(null, 2, inPython("isCodepage")),
    isRegExp: orElse(null, 2, inPython("firstMatch")),
    getOcuranceString: orElse(0, 2, inPython("countMatches")),
    str2RegExp: orElse(null, 2, str2RegExp),

    escapeHtml: inPython("escapeHtml"),
    escapeXml: inPython("escapeXml"),
    unEscapeHtml: inPython("unescapeHtml"),
    unEscapeXml: inPython("unescapeXml"),
    escapeSQL: (text) => String(text).replaceAll("'", "''"),
    protectXMLCDATA: (text) =>
      String(text) && `<![CDATA[${String(text).replaceAll("]]>", "]]]]><![CDATA[>")}]]>`,
  };
};
