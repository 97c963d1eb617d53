// A model's tools for cost.bench.ts: our servers, the official ones, or a shell. Each counts what passes through it.
import { exec } from 'node:child_process';
import { promisify } from 'node:util';
import { official, ours, scratch, startServer } from './harness.ts';

export async function openSide(kind, root, origin) {
  const programOf = { ours, official }[kind];
  const argsByServer = { filesystem: [root], git: ['-r', root], fetch: ['--allow-private-ips'] };
  const servers = [];
  for (const [name, args] of programOf ? Object.entries(argsByServer) : []) {
    const server = await startServer(programOf(name), args);
    servers.push({ ...server, name, tools: (await server.request('tools/list')).tools });
  }

  /** So that the figures do not depend on the temporary directory or the port. */
  const lengthOf = (text) =>
    text.replaceAll(root, '/home/ann/plumbline').replaceAll(origin, 'https://docs.example.org').length;

  return {
    root,
    async measure(work) {
      const cost = { calls: 0, written: 0, shown: 0, text: '' };
      const count = (tool, args, text) => {
        cost.calls++;
        cost.written += lengthOf(tool + JSON.stringify(args));
        cost.shown += lengthOf(text);
        cost.text += text;
        return text;
      };
      async function call(tool, args = {}) {
        const server = servers.find(({ tools }) => tools.some(({ name }) => name === tool));
        const { content } = await server.call(tool, args);
        return count(tool, args, content.map(({ text }) => text).join('\n'));
      }
      async function run(command) {
        const { stdout, stderr } = await promisify(exec)(command, {
          cwd: root,
          env: { PATH: process.env.PATH, HOME: scratch() },
        });
        return count('bash', { command }, stdout + stderr);
      }
      await work({ call, run, root });
      return cost;
    },
    toolLists: () =>
      Object.fromEntries(
        servers.map(({ name, tools, instructions = '' }) => [
          name,
          instructions.length +
            JSON.stringify(
              tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })),
            ).length,
        ]),
      ),
    stop: () => Promise.all(servers.map((server) => server.stop())),
  };
}
