// An error that a script catches may end up in a field, so it gets Rhino's name and words.
({ ORIGIN, host, remembered, library }) => {
  const isCalled = remembered("isCalled");
  const WORDINGS = [
    [/^(\S+) is not defined$/s, (name) => `"${name}" is not defined.`],
    [
      /^cannot read property '(.*)' of (\w+)$/s,
      (name, value) =>
        isCalled(name)
          ? `Cannot call method "${name}" of ${value}`
          : `Cannot read property "${name}" from ${value}`,
    ],
    [
      /^cannot set property '(.*)' of (\w+)$/s,
      (name, of) => `Cannot set property "${name}" of ${of}`,
    ],
    [/^not a function$/s, () => "Cannot find function."],
    [/^invalid array length$/s, () => "Inappropriate array length."],
  ];
  const hidden = (value) => ({ value, writable: true, configurable: true });

  function reword(error) {
    if (!(error instanceof Error) || Object.hasOwn(error, "lineNumber")) return;
    Object.defineProperty(error, "lineNumber", {
      get: () => host("lineOf", error.stack),
      set: (line) => Object.defineProperty(error, "lineNumber", hidden(line)),
      configurable: true,
    });
    const origin = error[ORIGIN];
    if (origin) {
      const [kind, text = error.message] = origin.java ?? ["java.lang.RuntimeException"];
      const { string } = library("java");
      const whole = `${kind}: ${text}`;
      const exception = { getMessage: () => string(text), toString: () => whole };
      Object.defineProperty(
        error,
        "name",
        hidden(origin.isJava ? "JavaException" : "InternalError"),
      );
      if (origin.isJava)
        Object.defineProperties(error, {
          message: hidden(whole),
          javaException: hidden(exception),
        });
    } else if (error.constructor !== Error) {
      for (const [pattern, word] of WORDINGS) {
        const found = pattern.exec(error.message);
        if (found) error.message = word(found[1], found[2]);
      }
    }
  }

  return { reword };
};
