// One row at a time: for scripts that use `row` or `putRow`, and for compatibility mode.
({ global, library }) => {
  const batch = library("batch");
  const { javaValueOf, variableOf, writer } = library("cells");
  const { input, output, sent, used, written, results, changeable, compatible, isWhole } =
    batch.plan;
  const writers = output.map(writer);
  const PARTS = Symbol("the cells that a row began with, and its changes");
  let cells, changes, values;

  // An array that makes Java's objects only of the cells that are looked at.
  function rowOf(own, changed, length) {
    changed.length = length;
    return new Proxy(changed, {
      get(_, key) {
        if (key === PARTS) return { own, changed };
        if (key in changed || typeof key !== "string" || !(key < changed.length))
          return changed[key];
        return key in own ? javaValueOf(input[key].type, own[key]) : null;
      },
      has,
    });
  }

  const has = (changed, key) => key in changed || (typeof key === "string" && key < changed.length);

  function cellAt(own, changed, at) {
    if (at in changed || !(at in own)) return writers[at](changed[at] ?? null);
    const { type } = input[at];
    return type === output[at].type ? own[at] : writers[at](javaValueOf(type, own[at]));
  }

  // `settled` are cells already. None is put until all are made.
  function put(own, changed, settled) {
    const made = written.map((at) => (at in settled ? settled[at] : cellAt(own, changed, at)));
    for (let index = 0; index < made.length; index++) batch.outputs[index].push(made[index]);
  }

  function valueAt(at) {
    if (!(at in cells)) throw new Error(`the row has no field number ${at}`);
    return (values[at] ??= library("compatibility").valueOf(input[at], cells[at]));
  }

  return {
    enter(at) {
      cells = [];
      values = [];
      changes = [];
      for (let index = 0; index < sent.length; index++)
        cells[sent[index]] = batch.columns[index][at];
      if (isWhole)
        global.row = compatible
          ? library("compatibility").rowOf(input, valueAt)
          : rowOf(cells, changes, output.length);
      for (let index = 0; index < used.length; index++) {
        const position = used[index];
        const { name, type } = input[position];
        global[name] = compatible ? valueAt(position) : variableOf(type, cells[position], name);
      }
    },

    leave(...made) {
      const settled = [];
      for (let index = 0; index < made.length; index++) settled[results[index].at] = made[index];
      for (const at of changeable) if (at in changes) delete settled[at];
      // In compatibility mode a field's object has the last word, even over "replace".
      values.forEach((value, at) => {
        if (input[at].type === output[at].type) settled[at] = value.cellAs(input[at].type);
      });
      put(cells, changes, settled);
    },

    createRowCopy(length) {
      const changed = Object.assign([], changes);
      return rowOf(cells, changed, Math.max(Math.round(length), output.length));
    },

    putRow(row) {
      if (!Array.isArray(row))
        throw new Error("putRow needs an array, such as createRowCopy gives");
      const { own = [], changed = row } = row[PARTS] ?? {};
      put(own, changed, []);
    },
  };
};
