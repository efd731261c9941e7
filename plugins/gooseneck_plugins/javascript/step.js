// What the script of a JavaScript step finds in scope.

function __arity(name, given, wanted) {
  if (given.length !== wanted) throw new Error(`${name} needs ${wanted} arguments`);
}

function getVariable(name, fallback) {
  __arity("getVariable", arguments, 2);
  return __getVariable(String(name)) ?? String(fallback);
}

function setVariable(name, value, scope) {
  __arity("setVariable", arguments, 3);
  __setVariable(String(name), String(value), String(scope));
}

function getEnvironmentVar(name) {
  __arity("getEnvironmentVar", arguments, 1);
  return __getVariable(String(name)) ?? "";
}

function setEnvironmentVar(name, value) {
  __arity("setEnvironmentVar", arguments, 2);
  __setGlobal(String(name), String(value));
}

function writeToLog(level, message) {
  if (arguments.length === 1) __log("d", String(level));
  else __log(String(level).toLowerCase(), String(message));
}

function __out(value, type) {
  if (value === null || value === undefined) return null;
  if (type === "String") return String(value);
  if (type === "Boolean") return Boolean(value);
  return Number(value);
}
