/** A monotonic clock. The first use of `performance` costs 2 ms of loading (test/bench/record.js). */
export const uptimeMs = (): number => process.uptime() * 1000;
