/** How long the page waits before it gives up. They are global so that a test can shorten them. */

const DEFAULTS = {
  /** For the next bytes of a download. */
  stallMs: 60_000,
  /** For a sign of life from a worker that is starting. */
  silentStartMs: 90_000,
  /** For any progress of the start, whatever holds it up. */
  stalledStartMs: 100_000,
  /** For a sign of life from a worker that is computing, which gives one twice a second. */
  silenceMs: 15_000,
  /** For code to yield to the interrupt at the end of its time limit. */
  overrunMs: 2000,
  /** For each second that a studio job is allowed. */
  studioSecondMs: 1000,
  /** Before the studio starts a sandbox ahead of need. */
  spareSandboxMs: 300,
};

declare global {
  var timeLimits: typeof DEFAULTS;
}

self.timeLimits ??= DEFAULTS;
export const limits = self.timeLimits;
