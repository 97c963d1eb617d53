// The memory server on PostgreSQL behind nginx. Everything, the clients included, shares this machine.
import { startLoad } from '../deployment/load.ts';
import { writeThroughFailures } from '../deployment/proof.ts';
import { LACKING, startStack } from '../deployment/stack.ts';
import { printTable } from './harness.ts';

const [clients, writes, WARM_UP] = [32, 10_000, 1000];

async function withStack(replicas, work) {
  const stack = await startStack({ replicas });
  return work(stack).finally(stack.stop);
}

async function measure({ url, replicas }) {
  await startLoad(url, { clients, writes: WARM_UP, first: -WARM_UP }).finished;
  const load = startLoad(url, { clients, writes });
  const { perSecond, p99 } = await load.finished;
  return {
    Replicas: replicas.length,
    'Calls a second': perSecond,
    'p99, ms': p99,
    Failed: load.failures.size,
  };
}

if (LACKING) {
  process.stdout.write(`\nSkipped the replicas: it ${LACKING}.\n`);
} else {
  const title = `${writes.toLocaleString('en')} writes to one graph from ${clients} clients`;
  printTable(title, [await withStack(1, measure), await withStack(2, measure)]);
  const report = await withStack(2, (stack) => writeThroughFailures(stack, { writes, clients }));
  printTable(`${title}, while a replica is killed and PostgreSQL crashes`, [
    {
      Acknowledged: report.acknowledged,
      Lost: report.lost,
      'Failed calls': report.failed,
      'Of those, in doubt': report.inDoubt,
      'In doubt, and saved': report.savedInDoubt,
      'Stored otherwise': report.unaccounted,
      'Unclear messages': report.unclearFailures.length,
    },
  ]);
}
