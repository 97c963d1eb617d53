import type { IncomingMessage } from 'node:http';
import { excerpt } from '@plumbline-mcp/kit';
import { eraOf } from '@plumbline-mcp/kit/extend';
import { enveloped, fieldsOf, hasEnvelope, REVISIONS, type Request } from '../../domain/messages.ts';
import type { Fault } from '../faults/catalogue.ts';
import { Conversation } from './conversation.ts';
import { type ClientReport, REPORT_VERSION, type Report, titleOf } from './format.ts';
import type { ToolNamed } from './notes.ts';
import { ruleFor } from './reactions.ts';

/** Clients without a live session that the report keeps. */
const MAX_REMEMBERED = 200;
const MAX_UNFINISHED = 10;

const nobody = () => ({ clients: 0, findings: 0, hasFailed: false, unfinished: [] as string[] });

interface Terms {
  /** The one revision that the server speaks, if not all. */
  pinned?: string | undefined;
  /** The rules whose breach does not count against the verdict. */
  accepted?: ReadonlySet<string>;
}

/** Tells the clients apart, and keeps the conversation of each. */
export class Conversations {
  readonly #toolNamed: ToolNamed;
  /** Each with the keys that lead to it, oldest first. */
  readonly #all = new Map<Conversation, Set<string>>();
  readonly #byKey = new Map<string, Conversation>();
  /** Those that no live session holds, longest silent first. */
  readonly #loose = new Set<Conversation>();
  /** Those that met a fault or lost their session, and may come back on another connection. */
  readonly #awaited = new Set<Conversation>();
  readonly #omitted = nobody();
  readonly #terms: Terms;
  #lastNumber = 0;

  constructor(toolNamed: ToolNamed, terms: Terms = {}) {
    this.#terms = terms;
    this.#toolNamed = toolNamed;
  }

  start(transport: ClientReport['transport'], sessionId?: string): Conversation {
    const conversation: Conversation = new Conversation(++this.#lastNumber, transport, this.#toolNamed, () =>
      this.#arrived(conversation),
    );
    this.#all.set(conversation, new Set());
    if (sessionId === undefined) this.#loosen(conversation);
    else this.#link(`session ${sessionId}`, conversation);
    return conversation;
  }

  ofSession(id: string): Conversation | undefined {
    return this.#byKey.get(`session ${id}`);
  }

  /** A 2026 client is known by its clientInfo, or else by its User-Agent. */
  ofName(info: unknown, agent: string | null | undefined): Conversation | undefined {
    return this.#byKey.get(nameKey(info, agent));
  }

  /** Undefined for a session that this process never knew, and for a GET or DELETE that belongs to nobody. */
  ofHttp({ method, headers }: IncomingMessage, request: Request | undefined): Conversation | undefined {
    const agent = headers['user-agent'];
    const sessionId = headers['mcp-session-id'];
    if (request && hasEnvelope(request.params))
      return this.#modern(enveloped(request.params, 'clientInfo'), agent);
    if (sessionId !== undefined) return this.ofSession(String(sessionId));

    // Nothing names this request's client, so it goes to the latest one with the same User-Agent.
    const latest = this.#byKey.get(agentKey(agent));
    if (request?.method === 'initialize') {
      const isStranger = latest && !latest.hasSent('initialize') && !latest.isModern;
      this.#byKey.delete(agentKey(agent));
      return isStranger ? latest : this.start('http');
    }
    if (method !== 'POST') return latest?.isModern ? undefined : latest;
    const saysModern =
      'mcp-method' in headers || eraOf(String(headers['mcp-protocol-version'] ?? '')) === 'modern';
    if (saysModern) return latest?.isModern ? latest : this.#modern(undefined, agent);
    return latest && !latest.isModern ? latest : this.#link(agentKey(agent), this.start('http'));
  }

  /** Learns from the response's head: a refusal, or the id of a new session. */
  answered(
    conversation: Conversation | undefined,
    { headers }: IncomingMessage,
    request: Request | undefined,
    response: Response,
  ): void {
    if (!conversation || !request || !this.#all.has(conversation)) return;
    if (response.status >= 400) conversation.refused(request, response);
    if (response.status === 404) this.#awaited.add(conversation);
    if (request.method !== 'initialize' || conversation.transport !== 'http') return;
    this.#link(agentKey(headers['user-agent']), conversation);
    const sessionId = response.headers.get('mcp-session-id');
    if (sessionId === null) return;
    this.#link(`session ${sessionId}`, conversation);
    this.#loose.delete(conversation);
  }

  hit(conversation: Conversation | undefined, faults: Fault[], request: Request): void {
    if (!conversation) return;
    for (const { name } of faults) {
      conversation.hitBy(name, request);
      this.#awaited.add(conversation);
    }
  }

  /** The client's process has ended, so no later connection is its reaction to anything. */
  clientEnded(): void {
    this.#awaited.clear();
  }

  sessionEnded(id: string): void {
    const conversation = this.ofSession(id);
    if (!conversation) return;
    this.#unlink(conversation, isAgentKey);
    this.#loosen(conversation);
  }

  /** On the given conversations, or on all. */
  report(only?: Conversation[]): Report {
    const all = only ?? [...this.#all.keys()];
    const clients = all.map((conversation) => this.#reportOn(conversation));
    const omitted = only ? nobody() : this.#omitted;
    const findings = clients.flatMap((client) => client.findings);
    const unfinished = [
      ...new Set([...omitted.unfinished, ...all.flatMap((one) => this.#unfinishedBy(one))]),
    ];
    const hasFailed = omitted.hasFailed || findings.some(({ isAccepted }) => !isAccepted);
    const isComplete = unfinished.length === 0 && clients.some(({ revision }) => revision);
    return {
      version: REPORT_VERSION,
      verdict: hasFailed ? 'failed' : isComplete ? 'passed' : 'incomplete',
      findingCount: findings.length + omitted.findings,
      omittedClients: omitted.clients,
      ...(unfinished.length > 0 && { unfinished: unfinished.slice(0, MAX_UNFINISHED) }),
      clients,
    };
  }

  #reportOn(conversation: Conversation): ClientReport {
    const report = conversation.report();
    const findings = report.findings.map((finding) =>
      this.#terms.accepted?.has(finding.rule) ? { ...finding, isAccepted: true } : finding,
    );
    const faults = report.faults?.map((fault) =>
      fault.outcome === 'failed' && this.#terms.accepted?.has(ruleFor(fault.fault))
        ? { ...fault, outcome: 'accepted' as const }
        : fault,
    );
    return { ...report, findings, faults, refusal: this.#refusalOf(conversation) };
  }

  #refusalOf(conversation: Conversation): string | undefined {
    const { pinned } = this.#terms;
    return conversation.refusal(pinned ? [pinned] : REVISIONS);
  }

  /** A client that was refused and then fell back to another revision has left nothing unfinished. */
  #unfinishedBy(conversation: Conversation): string[] {
    const { name, version, openRequests } = conversation;
    const refusal = this.#refusalOf(conversation);
    const isSame = (other: Conversation) =>
      name === undefined || (other.name === name && other.version === version);
    const hasFallenBack =
      refusal &&
      [...this.#all.keys()].some((other) => isSame(other) && other.revision && !this.#refusalOf(other));
    return [
      ...(refusal && !hasFallenBack ? [refusal] : []),
      ...openRequests.methods.map((method) => `It left the server's ${method} unanswered.`),
    ].map((sentence) => `${titleOf(conversation)}: ${sentence}`);
  }

  #arrived(newcomer: Conversation): void {
    for (const earlier of this.#awaited) {
      if (earlier === newcomer || earlier.name !== newcomer.name) continue;
      earlier.reconnected();
      this.#awaited.delete(earlier);
    }
  }

  #modern(info: unknown, agent: string | undefined): Conversation {
    const conversation = this.ofName(info, agent) ?? this.#link(nameKey(info, agent), this.start('http'));
    conversation.isModern = true;
    this.#loosen(conversation);
    if (this.#byKey.get(agentKey(agent)) !== conversation) this.#unlink(conversation, isAgentKey);
    return this.#link(agentKey(agent), conversation);
  }

  #link(key: string, conversation: Conversation): Conversation {
    this.#all.get(conversation)?.add(key);
    this.#byKey.set(key, conversation);
    return conversation;
  }

  #unlink(conversation: Conversation, matches: (key: string) => boolean = () => true): void {
    const keys = this.#all.get(conversation) ?? new Set();
    for (const key of [...keys].filter(matches)) {
      keys.delete(key);
      if (this.#byKey.get(key) === conversation) this.#byKey.delete(key);
    }
  }

  /** Past the limit, one of the older half goes: without findings if there is such a one. The count keeps them. */
  #loosen(conversation: Conversation): void {
    this.#loose.delete(conversation);
    this.#loose.add(conversation);
    if (this.#loose.size <= MAX_REMEMBERED) return;
    const older = [...this.#loose].slice(0, MAX_REMEMBERED / 2);
    const isClean = (other: Conversation) => other.tally().findingCount === 0;
    const dropped = older.find(isClean) ?? (older[0] as Conversation);
    const { findings } = this.#reportOn(dropped);
    const omitted = this.#omitted;
    omitted.clients++;
    omitted.findings += findings.length;
    omitted.hasFailed ||= findings.some(({ isAccepted }) => !isAccepted);
    if (omitted.unfinished.length < MAX_UNFINISHED) omitted.unfinished.push(...this.#unfinishedBy(dropped));
    this.#unlink(dropped);
    this.#loose.delete(dropped);
    this.#awaited.delete(dropped);
    this.#all.delete(dropped);
  }
}

const agentKey = (agent: string | null | undefined): string => `agent ${excerpt(agent ?? '')}`;

const isAgentKey = (key: string): boolean => key.startsWith('agent ');

function nameKey(info: unknown, agent: string | null | undefined): string {
  const { name, version } = fieldsOf(info);
  const isNamed = typeof name === 'string' && typeof version === 'string';
  return excerpt(isNamed ? `name ${name} ${version}` : `nameless ${agent ?? ''}`);
}
