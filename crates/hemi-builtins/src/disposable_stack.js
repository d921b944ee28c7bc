// https://tc39.es/ecma262/#sec-disposablestack.prototype.dispose
function dispose() {
  const resources = $take(this);
  let threw = false, error;
  for (let i = resources.length - 2; i >= 0; i -= 2) {
    try {
      $call(resources[i + 1], resources[i]);
    } catch (latest) {
      error = threw ? $suppress(latest, error) : latest;
      threw = true;
    }
  }
  if (threw) throw error;
}

// https://tc39.es/ecma262/#sec-asyncdisposablestack.prototype.disposeAsync
// It is not async itself, because it inherits from Function.prototype.
function disposeAsync() {
  return disposeInTurn(this);
}

async function disposeInTurn(stack) {
  const resources = $takeAsync(stack);
  let threw = false, error, needsAwait = false, hasAwaited = false;
  for (let i = resources.length - 2; i >= 0; i -= 2) {
    if (resources[i + 1] === null) {
      needsAwait = true;
      continue;
    }
    try {
      const result = $call(resources[i + 1], resources[i]);
      hasAwaited = true;
      await result;
    } catch (latest) {
      error = threw ? $suppress(latest, error) : latest;
      threw = true;
    }
  }
  if (needsAwait && !hasAwaited) await undefined;
  if (threw) throw error;
}
