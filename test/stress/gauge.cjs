// Preloaded into a server. On SIGUSR2 it logs how much of the heap is still in use after a full collection.
const { getHeapSpaceStatistics, setFlagsFromString } = require('node:v8');
const { runInNewContext } = require('node:vm');

process.on('SIGUSR2', () => {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  collect();
  // What waits on a finalizer goes only with a later collection.
  setTimeout(() => {
    collect();
    const data = getHeapSpaceStatistics().filter(({ space_name }) => !space_name.startsWith('code'));
    const heap = data.reduce((sum, space) => sum + space.space_used_size, process.memoryUsage().arrayBuffers);
    process.stderr.write(`${JSON.stringify({ level: 'info', heap })}\n`);
  }, 20);
});
