// `_step_` and the metadata of rows. What never changes is asked of Python only once.
({ host, library }) => {
  const batch = library("batch");
  const own = host("step");

  function extended(object, members) {
    return Object.setPrototypeOf(members, object);
  }

  function remembering(object, names, wrap = (result) => result) {
    const members = names.map((name) => {
      const known = new Map();
      return [
        name,
        (given) => {
          const key = typeof given === "object" ? String(given) : given;
          if (!known.has(key))
            known.set(key, wrap(object[name](...(given === undefined ? [] : [given]))));
          return known.get(key);
        },
      ];
    });
    return extended(object, Object.fromEntries(members));
  }

  function rowMeta(object) {
    const field = (one) =>
      one && remembering(one, ["getName", "getType", "getTypeDesc", "isString"]);
    const meta = remembering(remembering(object, ["getValueMeta"], field), [
      "size",
      "indexOfValue",
    ]);
    const getters = ["String", "Integer", "Number", "BigNumber", "Date", "Boolean"].map((type) => [
      `get${type}`,
      (row, at, ...rest) =>
        typeof at === "number"
          ? meta.getValueMeta(at)[`get${type}`](row[at])
          : object[`get${type}`](row, at, ...rest),
    ]);
    return extended(meta, Object.fromEntries(getters));
  }

  const [input, output] = [own.getInputRowMeta(), own.getOutputRowMeta()].map(rowMeta);
  const step = extended(own, {
    getInputRowMeta: () => input,
    getOutputRowMeta: () => output,
    getLinesRead: () => batch.read + batch.at + 1,
    getLinesWritten: () => batch.written + batch.made(),
    getLinesRejected: () => batch.rejected,
    putRow: (_, row) => library("row").putRow(row),
    setErrors: (count) => void (count > 0 && batch.stop(batch.constants.ERROR_TRANSFORMATION)),
    stopAll: () => batch.stop(batch.constants.ABORT_TRANSFORMATION),
  });
  const counts = { r: step.getLinesRead, w: step.getLinesWritten, e: step.getLinesRejected };

  return {
    step,
    getInputRowMeta: step.getInputRowMeta,
    getOutputRowMeta: step.getOutputRowMeta,
    getProcessCount: (letter) => counts[String(letter).toLowerCase()]?.() ?? 0,
  };
};
