import { expect, onTestFinished, test, vi } from 'vitest';
import { Deadline } from '../src/calls/deadline.ts';

test.each([
  [undefined, false],
  [50_000, true],
])('with a deadline of %s ms, a call that reports progress is stopped: %s', (ms, isStopped) => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const deadline = new Deadline('work', ms, new AbortController().signal);
  vi.advanceTimersByTime(40_000);
  deadline.noteProgress();
  vi.advanceTimersByTime(40_000);
  expect(deadline.signal.aborted).toBe(isStopped);
  vi.advanceTimersByTime(11_000);
  expect(deadline.signal.aborted).toBe(true);
});
