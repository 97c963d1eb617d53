/** Milliseconds on a clock that never goes back. Node would load `performance` at its first use, in a user's first call. */
export const uptimeMs = (): number => process.uptime() * 1000;
