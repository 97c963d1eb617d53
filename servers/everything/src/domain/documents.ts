export const INSTRUCTIONS = `A test target for MCP clients, not a source of real data. Each tool shows one protocol feature, and nothing happens until a tool asks for it.

- Content: echo, get-tiny-image, get-tiny-audio, get-annotated-message, get-structured-content, get-resource-links, get-resource-reference.
- Events: trigger-log-messages, trigger-resource-update, trigger-list-change, trigger-long-running-operation.
- Questions to the client: get-roots-list, and the trigger tools for sampling and elicitation. They fail if the client lacks the capability.`;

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
- A fault is one entry in src/features/faults/catalogue.ts, with its effect beside it.
- A check on the client is one rule in src/features/report/rules.ts and a few lines in its checks folder.`,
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
| tools | what the client calls |
| protocol | per-client state, questions, changing lists |
| wire | the transports, where features tap the conversation |
| features | tasks, conformance fixtures, faults, the report and the check |
| domain | all that needs no SDK |`,
  },
};
