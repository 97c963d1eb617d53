import { RawClient } from '@plumbline-mcp/kit/testing';
import { BUNDLE } from '../start.ts';

export async function open(args = [], revision = undefined) {
  const raw = new RawClient(BUNDLE, { args });
  await raw.open('legacy', { revision });
  const begin = async (name, args, task = {}) =>
    (await raw.request('tools/call', { name, arguments: args, task })).result.task;
  return Object.assign(raw, { begin });
}
