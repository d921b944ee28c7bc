// A module that awaits holds up those that import it, and no others.
import { log } from "./fixtures/log.mjs";
import "./fixtures/after-slow.mjs";
import "./fixtures/sibling.mjs";

same(log.splice(0), ["slow starts", "sibling", "slow ends", "after slow"]);
for await (const value of [Promise.resolve(1)]) eq(value, 1);

// A failure is remembered, and is the failure of every importer.
const failures = await Promise.allSettled(["after-rejects", "rejects", "after-rejects"].map((it) => import(`./fixtures/${it}.mjs`)));
same([new Set(failures.map((it) => it.reason)).size, failures[0].reason.message, log], [1, "late", []]);
