// Upper and lower case as Java has them in the run's locale. Python does what the engine cannot.
({ helper }) => {
  const isTurkish = helper("language", "hasDotlessI");
  const inPython = (name, text) => helper("language", name, text);
  return {
    upper: (text) => (isTurkish ? inPython("toUpper", text) : text.toUpperCase()),
    lower: (text) => (isTurkish ? inPython("toLower", text) : text.toLowerCase()),
    initCap: (text) =>
      isTurkish || text.includes("İ")
        ? inPython("capitalised", text)
        : text
            .toLowerCase()
            .replace(/(?<![\p{L}\p{Nd}_])\p{L}/gu, (first) => first.toUpperCase()[0]),
  };
};
