// Follows one Octane benchmark: measures it by Octane's own rules, and prints `NAME: SCORE`.
BenchmarkSuite.RunSuites({
  NotifyResult: (name, score) => print(`${name}: ${score}`),
  NotifyError: (name, error) => {
    throw error;
  },
});
