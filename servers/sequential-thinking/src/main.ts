import { type Caller, runServer } from '@plumbline-mcp/kit';
import { Chains } from './domain/chains.ts';
import { sequentialThinkingServer } from './server.ts';

const SWEEP_MS = 60_000;

runServer({
  server: sequentialThinkingServer,
  options: {
    'log-thoughts': { description: 'Write each thought to stderr, unless DISABLE_THOUGHT_LOGGING is true.' },
  },
  examples: ['--log-thoughts', '--http --port 3001'],

  open({ values, env, log }) {
    const disabled = env.DISABLE_THOUGHT_LOGGING?.trim().toLowerCase();
    const logsThoughts = disabled === 'false' || (values['log-thoughts'] && disabled !== 'true');
    const logThought = logsThoughts ? (thought: object) => log('info', 'thought', { ...thought }) : undefined;

    const chains = new Chains(Date.now);
    setInterval(() => chains.enforceLimits(), SWEEP_MS).unref();
    const ownerOf = ({ id, subject }: Caller) => id ?? (subject && `subject ${subject}`);
    return { dependenciesFor: (caller) => ({ chains, owner: ownerOf(caller), logThought }) };
  },
});
