export const INSTRUCTIONS = `A test target for MCP clients, not a source of real data. Each tool shows one protocol feature, and nothing happens until a tool asks for it.

- Content: echo, get-tiny-image, get-tiny-audio, get-annotated-message, get-structured-content, get-resource-links, get-resource-reference.
- Events: trigger-log-messages, trigger-resource-update, trigger-list-change, trigger-long-running-operation.
- Questions to the client: get-roots-list, and the trigger tools for sampling and elicitation. They fail if the client lacks the capability.
- Tasks: simulate-research-query, slow_compute.
- next-check-step takes this client through a check, and probe-host finds what of a result reaches the model.
- get-client-report says what this client declared, used and did wrong.

Tools with underscores in their names are fixtures of the conformance suite.`;

/** One paragraph, so that it can be pasted into any host, and passed as one argument. */
export const CHECK_PROMPT = [
  'Check this host with the tools of the everything server.',
  'First call probe-host, and give report-probe the markers that you saw; probe again if it says so.',
  'Then call next-check-step without arguments.',
  'Each answer names a request by method and params: for tools/call, call that tool once with those arguments.',
  'For another method, send it if you have a way to, and otherwise go on.',
  'After each, call next-check-step with the step, and with either the result that you were shown or the error, word for word.',
  'Some steps fail on purpose: do not retry them, and never make up a result.',
  'If next-check-step itself fails, call it again. Go on until it says done.',
  'Show me the scorecard and what the probes found.',
].join(' ');

/** The static documents, by file name, in the order of the list. */
export const DOCUMENTS: Record<string, { title: string; body: string }> = {
  'architecture.md': {
    title: 'Architecture',
    body: `One definition serves every protocol revision, on stdio, Streamable HTTP and HTTP+SSE.

Tools, resources and prompts are plain values. Tasks and changing lists are middleware around them. Faults, the recording and the report sit on the wire, so they see what the client sees.`,
  },
  'extension.md': {
    title: 'Adding to the server',
    body: `- A tool is one file in src/tools and one line in src/tools/index.ts.
- A tool runs as a task once its definition includes \`asTask('optional')\`.
- A fault is one entry in src/faults/catalogue.ts and its effect in src/faults.
- A check on the client is one rule in src/report/rules.ts and a few lines in src/report/checks.`,
  },
  'features.md': {
    title: 'Features',
    body: `| Area | What can be tried |
|---|---|
| Content | text, image, audio, embedded resources, links, annotations, icons, structured output |
| Lists | pages, changes, cache hints, completion with context |
| Events | progress, cancellation, logging, resource updates, stream resumption |
| Questions | roots, sampling with and without tools, form and URL elicitation, several rounds |
| Tasks | on the server in both eras, and on the client in 2025-11-25 |`,
  },
  'how-it-works.md': {
    title: 'How it works',
    body: `A stdio client and each HTTP session has its own files, tasks, toggles and lists, which end with it. HTTP clients of 2026-07-28 have no session, so they share one set.

The server sends nothing unasked. A trigger tool causes an event at once; a toggle tool repeats it until it is called again.`,
  },
  'instructions.md': { title: 'Instructions', body: INSTRUCTIONS },
  'startup.md': {
    title: 'Starting the server',
    body: `With no argument it speaks on stdio. With \`streamableHttp\`, \`sse\` or \`--http\` it listens on 127.0.0.1, on PORT or 3001, at /mcp and /sse.

\`--fault\` breaks replies, \`--protocol\` pins a revision, \`--report\` and \`--record\` write down what happened, and \`--help\` lists the rest.`,
  },
  'structure.md': {
    title: 'Source layout',
    body: `| Folder | Holds |
|---|---|
| tools, conformance | what the client calls |
| protocol, tasks | per-client state, questions, changing lists, tasks |
| wire, faults, report | what watches or breaks the conversation |
| check | the steps of the check, and its command |
| domain | all that needs no SDK |`,
  },
};
