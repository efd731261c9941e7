// What the script of a JavaScript job entry finds in scope.
({ decode, define, defineLazily, host }) => ({
  start(given) {
    const { values, objects } = decode(given);
    for (const [name, value] of Object.entries(values)) define(name, value);
    for (const name of objects) defineLazily(name, () => host("object", name));
  },
});
