// One row at a time: for scripts that use `row` or `putRow`, and for compatibility mode.
({ global, library }) => {
  const batch = library("batch");
  const { javaValueOf, variableOf, writer } = library("cells");
  const { input, output, sent, used, written, results, compatible, isWhole } = batch.plan;
  const writers = output.map(writer);
  const CELLS = Symbol("the cells that a row began with");
  let cells, current, values;

  // An array that makes Java's objects only of the cells that are looked at.
  function rowOf(own, changes, length) {
    changes.length = length;
    return new Proxy(changes, {
      get(_, key) {
        if (key === CELLS) return own;
        if (key in changes || typeof key !== "string" || !(key < changes.length))
          return changes[key];
        return key in own ? javaValueOf(input[key].type, own[key]) : null;
      },
      has: (_, key) => key in changes || (typeof key === "string" && key < changes.length),
    });
  }

  function cellAt(row, at) {
    const own = row[CELLS];
    const isKept =
      own && at in own && !Object.hasOwn(row, at) && input[at].type === output[at].type;
    return isKept ? own[at] : writers[at](row[at] ?? null);
  }

  function put(cellOf) {
    written.map(cellOf).forEach((cell, index) => batch.outputs[index].push(cell));
  }

  function valueAt(at) {
    if (!(at in cells)) throw new Error(`the row has no field number ${at}`);
    return (values[at] ??= library("compatibility").valueOf(input[at], cells[at]));
  }

  return {
    enter(at) {
      cells = [];
      values = [];
      sent.forEach((position, index) => (cells[position] = batch.columns[index][at]));
      current = rowOf(cells, [], output.length);
      if (isWhole)
        global.row = compatible ? library("compatibility").rowOf(input, valueAt) : current;
      for (const position of used) {
        const { name, type } = input[position];
        global[name] = compatible ? valueAt(position) : variableOf(type, cells[position]);
      }
    },

    leave(...made) {
      const changed = [];
      results.forEach(({ at }, index) => (changed[at] = made[index]));
      // In compatibility mode a field's object has the last word, even over "replace".
      values.forEach((value, at) => {
        if (input[at].type === output[at].type) changed[at] = value.cellAs(input[at].type);
      });
      put((at) => (at in changed ? changed[at] : cellAt(current, at)));
    },

    createRowCopy(length) {
      const changes = [];
      for (const at of Object.keys(current)) changes[at] = current[at];
      return rowOf(cells, changes, Math.max(Math.round(length), output.length));
    },

    putRow(row) {
      if (!Array.isArray(row))
        throw new Error("putRow needs an array, such as createRowCopy gives");
      put((at) => cellAt(row, at));
    },
  };
};
