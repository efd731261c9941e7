// Rhino's `Iterator` and `toSource`.
() => {
  // The items of a Java collection or iterator, and the pairs or keys of anything else.
  function* iterate(source, onlyKeys) {
    if (source[Symbol.iterator] && !Array.isArray(source)) yield* source;
    else yield* onlyKeys ? Object.keys(source) : Object.entries(source);
  }

  function sourceOf(value, isInner = false) {
    if (typeof value === "string") return JSON.stringify(value);
    if (typeof value !== "object" || value === null || value instanceof RegExp)
      return String(value);
    const inner = (item) => sourceOf(item, true);
    if (Array.isArray(value))
      return `[${Array.from(value, (item) => (item == null ? "" : inner(item))).join(", ")}]`;
    const kind = Object.entries({ String, Number, Boolean, Date }).find(
      ([, one]) => value instanceof one,
    );
    if (kind) return `(new ${kind[0]}(${inner(value.valueOf())}))`;
    const keyOf = (key) => (/^([a-z_$][\w$]*|\d+)$/is.test(key) ? key : `'${key}'`);
    const pairs = Object.entries(value).map(([key, item]) => `${keyOf(key)}:${inner(item)}`);
    return isInner ? `{${pairs.join(", ")}}` : `({${pairs.join(", ")}})`;
  }

  return { iterate, sourceOf: (value) => sourceOf(value) };
};
