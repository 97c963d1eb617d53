// Ways to spoil one step of a correct client. `take` sends the step's request, and gives the answer to report.
const hang = () => new Promise(() => setInterval(() => {}, 1000));
const crash = () => Promise.reject(new Error('A bug in the client.'));

export const MUTATIONS = {
  'throws-before': crash,
  'throws-after': (take) => take().then(crash),
  'reports-a-bug': async () => ({ error: "TypeError: Cannot read properties of undefined (reading 'uri')" }),
  'hangs-before': hang,
  'hangs-after': (take) => take().then(hang),
  killed: (take) => take().then(() => process.kill(process.pid, 'SIGKILL')),
  quits: () => process.exit(0),
  'answers-wrongly': (take) => take().then(() => ({ result: '{"content":[{"type":"text","text":"42"}]}' })),
};
