// What the script of a JavaScript job entry finds in scope.

function __job(level) {
  const name = __jobName(level);
  if (name === null) return null;
  return {
    getVariable: (key, fallback = null) => __getVariable(level, String(key)) ?? fallback,
    setVariable: (key, value) => __setVariable(level, String(key), value == null ? null : String(value)),
    environmentSubstitute: (text) => __expand(level, String(text)),
    getParentJob: () => __job(level + 1),
    getJobname: () => name,
  };
}

function __row(position) {
  const value = (type) => (name, fallback) => __field(position, name, type) ?? fallback;
  return {
    getString: value("String"),
    getInteger: value("Integer"),
    getNumber: value("Number"),
    getBoolean: value("Boolean"),
  };
}

function __begin(state) {
  const rows = Array.from({ length: state.rows }, (_, position) => __row(position));
  Object.assign(globalThis, state.numbers, {
    rows,
    parent_job: __job(0),
    previous_result: {
      getRows: () => ({ size: () => rows.length, get: (position) => rows[position] }),
      getResult: () => state.success,
      getNrErrors: () => state.numbers.errors,
      getExitStatus: () => state.numbers.exit_status,
    },
  });
}
