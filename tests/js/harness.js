// Loaded before each behaviour test. `finish()` runs after it, once promise jobs have drained.
/* exported eq, same, throws, later, finish */
const { eq, same, throws, later, finish } = (() => {
  let checks = 0;
  let pending = 0;

  function show(value) {
    if (typeof value === "string") return JSON.stringify(value);
    if (typeof value === "bigint") return `${value}n`;
    if (Array.isArray(value)) return `[${value.map(show)}]`;
    if (typeof value !== "object" || value === null) return Object.is(value, -0) ? "-0" : String(value);
    return `{${Object.keys(value).map((key) => `${key}: ${show(value[key])}`)}}`;
  }

  function check(holds, got, want) {
    checks++;
    if (!holds) throw new Error(`got ${show(got)}, want ${show(want)}`);
  }

  function isSame(a, b) {
    if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return Object.is(a, b);
    if (Array.isArray(a) !== Array.isArray(b) || (Array.isArray(a) && a.length !== b.length)) return false;
    const keys = Object.keys(a);
    return keys.length === Object.keys(b).length && keys.every((key) => Object.hasOwn(b, key) && isSame(a[key], b[key]));
  }

  return {
    eq: (got, want) => check(Object.is(got, want), got, want),
    // Compares enumerable own properties, deeply.
    same: (got, want) => check(isSame(got, want), got, want),
    throws(type, body, message) {
      try {
        body();
      } catch (error) {
        if (!(error instanceof type)) throw error;
        return check(message === undefined || error.message === message, error.message, message);
      }
      throw new Error(`${type.name} was not thrown`);
    },
    // The test fails unless the async function fulfils.
    later(body) {
      pending++;
      body().then(() => pending--);
    },
    finish() {
      if (pending > 0) throw new Error(`${pending} async tests never finished`);
      if (checks === 0) throw new Error("the test checked nothing");
    },
  };
})();
