// Comes before Octane's files, which expect a shell's globals. zlib names `read`, but never calls it.
globalThis.print ??= (line) => console.log(line);
globalThis.read ??= undefined;
