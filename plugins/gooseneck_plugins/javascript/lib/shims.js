// Rhino's ways with JavaScript's own functions. `shims.py` says which of them a script needs.
({ define, helper, library, remembered }) => {
  const installed = new Set();
  const inPython = (name) => remembered("helper", "language", name);

  function put(target, members) {
    for (const [name, value] of Object.entries(members))
      Object.defineProperty(target, name, { value, writable: true, configurable: true });
  }

  const widened = inPython("widened");
  const compiled = new Map();
  const wideSource = Object.getOwnPropertyDescriptor(RegExp.prototype, "source").get;
  // No source with all the letters is shorter.
  const WIDE = 1000;

  // A pattern of many letters is slow to compile, and quick to copy.
  function patternOf(given, flags) {
    const isPattern = given instanceof RegExp;
    if (given === undefined || (isPattern && flags === undefined)) return new RegExp(given, flags);
    const source = isPattern ? wideSource.call(given) : String(given);
    if (source.length < WIDE && !/\\[wb]/is.test(source)) return new RegExp(source, flags);
    const key = `${flags}/${source}`;
    if (compiled.size > 200) compiled.clear();
    if (!compiled.has(key)) compiled.set(key, new RegExp(widened(source), flags));
    return new RegExp(compiled.get(key));
  }

  const SHIMS = {
    // RegExp.$1 and its kin. The patterns of these libraries have a flag that Rhino lacks.
    lastMatch() {
      const { exec } = RegExp.prototype;
      let last = Object.assign([""], { index: 0, input: "" });
      put(RegExp.prototype, {
        exec(text) {
          const found = exec.call(this, text);
          if (found && !this.dotAll && !this.unicode) last = { ...found, length: found.length };
          return found;
        },
      });
      const parts = {
        "lastMatch $&": () => last[0],
        "lastParen $+": () => (last.length > 1 && last[last.length - 1]) || "",
        "leftContext $`": () => last.input.slice(0, last.index),
        "rightContext $'": () => last.input.slice(last.index + last[0].length),
      };
      for (let group = 1; group <= 9; group++) parts[`$${group}`] = () => last[group] ?? "";
      for (const [names, get] of Object.entries(parts))
        for (const name of names.split(" ")) Object.defineProperty(RegExp, name, { get });
    },

    words() {
      const make = (_, given) => patternOf(given[0], given[1]);
      const constructor = new Proxy(RegExp, {
        construct: make,
        apply: (_, __, all) => make(_, all),
      });
      put(RegExp.prototype, { constructor: define("RegExp", constructor) });
      let spellings;
      function narrowed() {
        let source = wideSource.call(this);
        if (source.length < WIDE) return source === "(?:)" ? "" : source;
        spellings ??= Object.entries(helper("language", "wordSpellings"));
        for (const [escape, wide] of spellings)
          source = source.replaceAll(wide, escape.length > 2 ? escape.slice(1, -1) : escape);
        return source;
      }
      Object.defineProperty(RegExp.prototype, "source", { get: narrowed });
    },

    // Flags after the replacement, and $+ for the last group.
    replacing() {
      const { replace } = String.prototype;
      const literal = (text) => replace.call(String(text), /[\\^$.*+?()[\]{}|]/gs, "\\$&");
      put(String.prototype, {
        replace(old, replacement, flags) {
          const isPattern = old instanceof RegExp;
          if (isPattern && typeof replacement === "string" && replacement.includes("$+")) {
            const groups = new RegExp(`${old.source}|`, "s").exec("").length - 1;
            const last = groups ? `$${String(groups).padStart(2, "0")}` : "";
            replacement = replace.call(replacement, /\$[$+]/gs, (all) =>
              all === "$+" ? last : all,
            );
          }
          const sought = isPattern || flags === undefined ? old : new RegExp(literal(old), flags);
          return replace.call(this, sought, replacement);
        },
      });
    },

    // A text as the pattern, and flags after it.
    searching() {
      for (const name of ["match", "search"]) {
        const own = String.prototype[name];
        function find(pattern, flags) {
          return own.call(this, pattern instanceof RegExp ? pattern : patternOf(pattern, flags));
        }
        put(String.prototype, { [name]: find });
      }
    },

    collation() {
      const keyOf = inPython("collationKey");
      put(String.prototype, {
        localeCompare(other) {
          const [one, two] = [keyOf(String(this)), keyOf(String(other))];
          return (one > two) - (one < two);
        },
      });
    },

    casing() {
      const { lower, upper } = library("casing");
      put(String.prototype, {
        toLocaleLowerCase() {
          return lower(String(this));
        },
        toLocaleUpperCase() {
          return upper(String(this));
        },
      });
    },

    // Array.join(list, "-") for list.join("-").
    generics() {
      for (const kind of [Array, String])
        for (const name of Object.getOwnPropertyNames(kind.prototype))
          if (!(name in kind))
            put(kind, { [name]: (target, ...given) => kind.prototype[name].apply(target, given) });
    },

    // Where Java gives a Long or a Boolean, a plain value stands in for it.
    boxes() {
      const method = (convert) =>
        function () {
          return convert(this.valueOf());
        };
      put(Boolean.prototype, { booleanValue: method(Boolean) });
      put(Number.prototype, {
        intValue: method((number) => number | 0),
        longValue: method(Math.trunc),
        doubleValue: method(Number),
      });
    },

    sources() {
      const { sourceOf } = library("extras");
      define("uneval", sourceOf);
      put(Object.prototype, {
        toSource() {
          return sourceOf(Object(this));
        },
      });
    },

    // toFixed(-2) rounds to hundreds.
    tens() {
      const { toFixed } = Number.prototype;
      put(Number.prototype, {
        toFixed(digits) {
          if (!(digits <= -1)) return toFixed.call(this, digits);
          const unit = 10 ** -Math.trunc(digits);
          return toFixed.call(toFixed.call(this / unit) * unit);
        },
      });
    },

    // JSON may have a comma before a closing bracket.
    commas() {
      const { parse } = JSON;
      put(JSON, {
        parse(text, reviver) {
          try {
            return parse(text, reviver);
          } catch (error) {
            const mended = String(text).replace(/("(?:[^"\\]|\\.)*")|,(?=\s*[}\]])/gs, "$1");
            if (mended === String(text)) throw error;
            return parse(mended, reviver);
          }
        },
      });
    },
  };

  return {
    start(names) {
      for (const name of names) {
        if (!installed.has(name)) SHIMS[name]();
        installed.add(name);
      }
    },
  };
};
