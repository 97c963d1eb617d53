import fc from 'fast-check';
import { afterAll, describe, expect } from 'vitest';
import { catalogueOf, SERVERS } from '../contract/servers.ts';
import { generatorsFor } from './from-schema.ts';
import { range, report, sample, sized, test } from './run.ts';
import { sceneOf, staysHome } from './scenes.ts';
import { startSubject } from './subject.ts';

/** These fail on purpose, in the way that this test takes for a fault. */
const LEFT_OUT = ['protocol_error_job'];

/** Each round starts afresh, since generated calls soon leave little to work on. */
const ROUNDS = range(sized(1, 6)).map((round) => ({
  round,
  era: round % 2 ? 'modern' : 'legacy',
  budget: [60_000, 3000, 2000][round % 3],
}));

const CLIENT = { sample: () => 'Done.', elicit: () => ({ action: 'accept', content: {} }) };

/** About as many calls for a server with one tool as for one with thirty. */
const callsEach = (amount) => Math.ceil(sized(120, 500) / amount);

function toolCalls(tools, { objectFor }, round) {
  const offered = tools.filter(({ name }) => !LEFT_OUT.includes(name));
  const takesArguments = ({ inputSchema }) => Object.keys(inputSchema.properties ?? {}).length > 0;
  const amount = callsEach(offered.filter(takesArguments).length);
  return offered.flatMap((tool, index) =>
    sample(objectFor(tool.inputSchema), takesArguments(tool) ? amount : 1, round * 100 + index).map(
      (args) => ['callTool', { name: tool.name, arguments: args }],
    ),
  );
}

function otherRequests({ prompts, resourceTemplates }, { homes: [home], pinned }, { text }, round) {
  const textFor = (name) => pinned[name] ?? text;
  const completions = (ref, names) =>
    names.map((name) => textFor(name).map((value) => ['complete', { ref, argument: { name, value } }]));

  const ofPrompts = prompts.flatMap(({ name, arguments: declared = [] }) => {
    const names = declared.map((argument) => argument.name);
    const args = fc.record(Object.fromEntries(names.map((key) => [key, textFor(key)])), { requiredKeys: [] });
    return [
      args.map((given) => ['getPrompt', { name, arguments: given }]),
      ...completions({ type: 'ref/prompt', name }, names),
    ];
  });

  const ofTemplates = resourceTemplates.flatMap(({ uriTemplate }) => {
    const names = [...uriTemplate.matchAll(/\{\+?(\w+)\}/g)].map(([, name]) => name);
    // Where a URI starts with a path, that is always one of the test's.
    const rooted = uriTemplate
      .replace('file://', `file://${home}/`)
      .replace('{repo_path}', encodeURIComponent(home));
    const read = fc.array(text, { minLength: 3, maxLength: 3 }).map((values) => {
      const fill = (_, plus) => (plus ? values.pop() : encodeURIComponent(values.pop().toWellFormed()));
      return ['readResource', { uri: rooted.replaceAll(/\{(\+?)\w+\}/g, fill) }];
    });
    return [read, ...completions({ type: 'ref/resource', uri: uriTemplate }, names)];
  });

  const all = [...ofPrompts, ...ofTemplates];
  return all.length > 0 ? sample(fc.oneof(...all), sized(40, 150), round) : [];
}

test('no generated text names a place outside the test', () => {
  const away = ['/', '/t/ab', '/t/a/..', '..', 'a/../..', '%2e%2e', ' file:///x', 'http://a', '["/x"]'];
  const home = ['/t/a', '/t/a/b', 'b/c', '~', 'main..topic'];
  expect([...away, ...home].filter((text) => staysHome(text, ['/t/a']))).toEqual(home);
});

describe.each(SERVERS)('$name', (server) => {
  const total = { requests: 0, succeeded: 0 };
  afterAll(() =>
    report(`${server.name}: ${total.requests} generated requests, ${total.succeeded} succeeded`),
  );

  for (const { round, era, budget } of ROUNDS) {
    test(`survives generated requests (round ${round}, ${era}, ${budget} characters)`, async () => {
      const scene = await sceneOf(server);
      const subject = await startSubject(server.bundle, { ...scene, ...CLIENT, era, budget });
      const catalogue = await catalogueOf(subject.client);
      const generators = generatorsFor(scene);
      const requests = [
        ...toolCalls(catalogue.tools, generators, round),
        ...otherRequests(catalogue, scene, generators, round),
      ];

      // The tour's own calls, spread among the rest, keep moving the server into new states.
      const places = sample(fc.noBias(fc.integer({ min: 0, max: 1e6 })), requests.length, round);
      const queue = [
        ...requests.map((request, index) => [places[index], request]),
        ...scene.calls.map(([name, args], index) => [
          (index * 1e6) / scene.calls.length - 1,
          ['callTool', { name, arguments: args }],
        ]),
      ].sort(([one], [other]) => one - other);

      for (const [, request] of queue) await subject.attempt(...request);
      total.requests += subject.counts.requests;
      total.succeeded += subject.counts.succeeded;
      await subject.expectSound();
    });
  }
});
