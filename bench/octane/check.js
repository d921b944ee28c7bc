// Follows one Octane benchmark: runs it just long enough to validate its own result, and prints `ok`.
for (const suite of BenchmarkSuite.suites) {
  // NavierStokes validates only its fifteenth frame.
  const iterations = suite.name === "NavierStokes" ? 15 : 1;
  BenchmarkSuite.ResetRNG();
  for (const benchmark of suite.benchmarks) {
    benchmark.Setup();
    for (let i = 0; i < iterations; i++) benchmark.run();
    benchmark.TearDown();
  }
}
print("ok");
