// Cells: the values of fields in the form that `columns.py` sends and takes.
({ WIRE, library }) => {
  const AS_CELL = Symbol("how an object becomes a cell of some type");

  function refuse(value, type) {
    const shown =
      typeof value === "string" || value instanceof String ? `the text '${value}'` : value;
    throw new Error(`${shown} cannot become ${type}`);
  }

  const isNumber = (value) => typeof value === "number" || value instanceof Number;
  const exact = (value) => (value[WIRE] ? library("java").exactText(value) : undefined);

  function integer(value) {
    if (isNumber(value) || exact(value)?.match(/[.EN]/)) {
      const whole = Math.trunc(value) || 0;
      if (Number.isSafeInteger(whole)) return whole;
      return String(whole >= 2 ** 63 ? 2n ** 63n - 1n : BigInt(Math.max(whole, -(2 ** 63))));
    }
    const text = value[WIRE] ? String(value).trim() : String(value);
    const fits = /^[+-]?\d+$/.test(text) && BigInt.asIntN(64, BigInt(text)) === BigInt(text);
    return fits ? text : refuse(value, "an Integer");
  }

  function number(value) {
    if (isNumber(value) || exact(value)) return Number(value);
    return value[WIRE] && !isNaN(parseFloat(value)) && !isNaN(value)
      ? Number(value)
      : refuse(value, "a Number");
  }

  function bigNumber(value) {
    if (isNumber(value) && Number.isFinite(Number(value))) return Number(value);
    const text = String(value).trim();
    return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,6})?$/i.test(text)
      ? text
      : refuse(value, "a BigNumber");
  }

  function date(value) {
    const isDate = library("date").isDate(value);
    const millis = isDate ? value.getTime() || 0 : Math.round(value);
    const { range } = library("zone");
    return millis >= range[0] && millis <= range[1] ? millis : refuse(value, "a Date");
  }

  function boolean(value) {
    if (typeof value === "boolean" || value instanceof Boolean) return value.valueOf();
    return isNumber(value) ? Math.abs(value) >= 1 : /^(y|yes|true|1)$/i.test(value);
  }

  const timestamp = (value) => [date(value), value[WIRE]?.().nanos ?? null];
  const binary = (value) =>
    Array.isArray(value) ? Uint8Array.from(value).toBase64() : refuse(value, "Binary");

  const CONVERSIONS = {
    String,
    Integer: integer,
    Number: number,
    BigNumber: bigNumber,
    Date: date,
    Timestamp: timestamp,
    Boolean: boolean,
    Binary: binary,
  };

  // Makes the cells of one field from a script's values.
  const writer =
    ({ name, type }) =>
    (value) => {
      if (value === null) return null;
      if (value === undefined) return type === "String" ? "undefined" : null;
      try {
        return value[AS_CELL] ? value[AS_CELL](type) : CONVERSIONS[type](value);
      } catch (error) {
        throw new Error(`field '${name}': ${error.message}`);
      }
    };

  // What a field's variable holds. As in Rhino, it is an object even for text and numbers.
  function variableOf(type, cell) {
    if (cell === null) return null;
    if (type === "Date") return library("date").date(cell);
    if (type === "Timestamp") return library("date").date(...cell);
    if (type === "Binary") return Array.from(new Int8Array(Uint8Array.fromBase64(cell).buffer));
    return Object(type === "Integer" || type === "BigNumber" ? Number(cell) : cell);
  }

  // What `row` holds: Java's own objects, which keep every digit.
  function javaValueOf(type, cell) {
    if (cell === null || type === "Boolean") return cell;
    const java = library("java");
    if (type === "String") return java.string(cell);
    if (type === "Number")
      return java.number("double", Number.isInteger(cell) ? cell.toFixed(1) : String(cell));
    const kind = { Integer: "long", BigNumber: "decimal" }[type];
    return kind ? java.number(kind, String(cell)) : variableOf(type, cell);
  }

  // Numbers travel as their bytes, which is exact and much quicker than their digits.
  function unpack(column) {
    if (Array.isArray(column)) return column;
    const numbers = new Float64Array(Uint8Array.fromBase64(column.doubles).buffer);
    if (!column.nulls.length) return numbers;
    const cells = Array.from(numbers);
    for (const at of column.nulls) cells[at] = null;
    return cells;
  }

  function pack(type, cells) {
    if (type !== "Number") return cells;
    const nulls = [];
    for (let at = -1; (at = cells.indexOf(null, at + 1)) >= 0;) nulls.push(at);
    return { doubles: new Uint8Array(new Float64Array(cells).buffer).toBase64(), nulls };
  }

  return { AS_CELL, javaValueOf, pack, unpack, variableOf, writer };
};
