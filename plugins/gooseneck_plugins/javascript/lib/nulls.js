// How Kettle's helpers treat a missing argument.
() => ({
  // Null among the first `count` arguments gives `result`, and undefined gives undefined.
  orElse:
    (result, count, run) =>
    (...given) => {
      for (let at = 0; at < count && at < given.length; at++) {
        if (given[at] === null) return result;
        if (given[at] === undefined) return undefined;
      }
      return run.apply(null, given);
    },

  // A helper of a text: null gives null, and undefined is an error.
  ofText:
    (run) =>
    (...given) => {
      const text = given[0];
      if (text === undefined) throw new Error("a helper was given undefined instead of a text");
      if (text === null) return null;
      given[0] = String(text);
      return run.apply(null, given);
    },
});
