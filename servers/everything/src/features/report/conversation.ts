import { excerpt } from '@plumbline-mcp/kit';
import { isRecord } from '@plumbline-mcp/kit/extend';
import { declaredFeatures } from '../../domain/capabilities.ts';
import {
  asRequest,
  enveloped,
  type Fields,
  fieldsOf,
  hasEnvelope,
  type Id,
  isId,
  isReply,
  type Request,
} from '../../domain/messages.ts';
import { Recent } from '../../domain/recent.ts';
import type { FaultName } from '../faults/catalogue.ts';
import { checkAnswers } from './checks/answers.ts';
import { checkCancellations } from './checks/cancellations.ts';
import { checkHeaders } from './checks/headers.ts';
import { checkIds } from './checks/ids.ts';
import { checkLifecycle } from './checks/lifecycle.ts';
import { checkPages } from './checks/pages.ts';
import { checkRefusals } from './checks/refusals.ts';
import { checkRounds } from './checks/rounds.ts';
import type { ClientReport } from './format.ts';
import type { Check, HttpHead, Notes, ToolNamed } from './notes.ts';
import { OpenRequests } from './open-requests.ts';
import { Reactions } from './reactions.ts';
import type { RuleName } from './rules.ts';
import { Tally } from './tally.ts';

const CHECKS = [
  checkHeaders,
  checkLifecycle,
  checkIds,
  checkCancellations,
  checkPages,
  checkAnswers,
  checkRounds,
  checkRefusals,
];
const BATCH_REVISION = '2025-03-26';
const MAX_NAMES = 100;

const FEATURE_OF_METHOD = new Map([
  ['tools/call', 'tools'],
  ['resources/read', 'resources'],
  ['prompts/get', 'prompts'],
  ['completion/complete', 'completion'],
  ['logging/setLevel', 'logging'],
  ['resources/subscribe', 'subscriptions'],
  ['subscriptions/listen', 'subscriptions'],
  ['tasks/get', 'server tasks'],
  ['tasks/result', 'server tasks'],
]);

/** Follows one client's messages, and hands each to the checks. */
export class Conversation implements Notes {
  readonly number: number;
  readonly transport: ClientReport['transport'];
  readonly toolNamed: ToolNamed;
  readonly finishedLists = new Set<string>();
  isModern = false;
  revision: string | undefined;
  declared: string[] = [];
  /** The error with which it last answered a request of the server. */
  lastError: Fields | undefined;
  readonly openRequests = new OpenRequests();
  #info: Fields = {};
  /** The revision that it asked for, which stands in until one is agreed. */
  #wanted: string | undefined;
  #hasGoneOn = false;
  readonly #everDeclared = new Set<string>();
  readonly #used = new Set<string>();
  readonly #methods = new Map<string, number>();
  readonly #tally = new Tally();
  readonly #reactions = new Reactions();
  readonly #open = new Recent<Id, Request>(1000);
  readonly #checks: Check[];
  readonly #onAgreed: () => void;

  constructor(
    number: number,
    transport: ClientReport['transport'],
    toolNamed: ToolNamed,
    onAgreed: () => void,
  ) {
    this.number = number;
    this.transport = transport;
    this.toolNamed = toolNamed;
    this.#onAgreed = onAgreed;
    this.#checks = [...CHECKS.map((create) => create(this)), this.#reactions, this.openRequests];
  }

  get isCrowd(): boolean {
    return this.isModern && this.transport === 'http';
  }

  get name(): string | undefined {
    return textOf(this.#info.name);
  }

  get version(): string | undefined {
    return textOf(this.#info.version);
  }

  /** Why client and server have come to no terms, if the client has tried. */
  refusal(spoken: readonly string[]): string | undefined {
    const wanted = this.#wanted;
    if (!wanted) return undefined;
    const sides = `It asked for ${wanted}, and the server speaks ${spoken.join(', ')}.`;
    if (!this.revision)
      return this.hasSent('initialize') || !spoken.includes(wanted) ? `${sides} It was refused.` : undefined;
    const hasLeft = !this.isModern && this.revision !== wanted && !this.#hasGoneOn;
    return hasLeft ? `${sides} It was offered ${this.revision}, and went no further.` : undefined;
  }

  judge(rule: RuleName, problem?: string | false): void {
    this.#tally.judge(rule, problem);
  }

  use(feature: string): void {
    this.#used.add(feature);
  }

  hasUsed(feature: string): boolean {
    return this.#used.has(feature);
  }

  hasSent(method: string): boolean {
    return this.#methods.has(method);
  }

  overHttp(head: HttpHead): void {
    for (const check of this.#checks) check.http?.(head);
  }

  refused(request: Request, response: Response): void {
    for (const check of this.#checks) check.refused?.(request, response);
  }

  hitBy(fault: FaultName, request: Request): void {
    for (const check of this.#checks) check.fault?.(fault, request);
  }

  reconnected(): void {
    for (const check of this.#checks) check.reconnected?.();
  }

  /** Takes any parsed value, or undefined for text that was not JSON. */
  fromClient(message: unknown): void {
    if (Array.isArray(message) && message.length > 0 && this.revision === BATCH_REVISION) {
      for (const part of message) this.#fromClient(part);
    } else this.#fromClient(message);
  }

  /** Over HTTP, `asked` is the request on whose response the message came. */
  fromServer(message: unknown, asked?: Request): void {
    for (const part of Array.isArray(message) ? message : [message]) {
      const serverRequest = asRequest(part);
      if (serverRequest) for (const check of this.#checks) check.serverRequest?.(serverRequest);
      const { method, params } = fieldsOf(part);
      if (method === 'notifications/cancelled')
        for (const check of this.#checks) check.withdrawn?.(fieldsOf(params).requestId);
      if (!isReply(part)) continue;
      const open = this.#open.take(part.id as Id);
      const request = asked && asked.id === part.id ? asked : open;
      if (!request) continue;
      const agreed = request.method === 'initialize' ? fieldsOf(part.result) : undefined;
      const revision = agreed ? agreed.protocolVersion : enveloped(request.params, 'protocolVersion');
      if (part.result && typeof revision === 'string' && (agreed || this.isModern)) {
        if (!this.revision) this.#onAgreed();
        this.revision = excerpt(revision, 20);
      }
      for (const check of this.#checks) check.reply?.(part, request);
    }
  }

  /** How the rules would stand if the conversation ended now. */
  tally(): Tally {
    const tally = this.#tally.copy();
    for (const check of this.#checks) check.pending?.((rule, problem) => tally.judge(rule, problem));
    return tally;
  }

  report(): ClientReport {
    const { number, name, version, transport, revision } = this;
    const tally = this.tally();
    const declared = [...this.#everDeclared].sort();
    const used = [...this.#used].sort();
    const isUsed = (feature: string): boolean => used.some((other) => `${other}.`.startsWith(`${feature}.`));
    return {
      ...{ number, name, version, transport, revision, declared, used },
      declaredButUnused: declared.filter((feature) => !isUsed(feature)),
      methods: Object.fromEntries(this.#methods),
      findings: tally.findings(this.isModern ? '2026-07-28' : (revision ?? this.#wanted)),
      rules: tally.byOutcome(),
      faults: this.#reactions.report(tally),
    };
  }

  #fromClient(message: unknown): void {
    const flaw = flawOf(message);
    this.judge('invalid-message', flaw);
    if (flaw) return;
    const { method, params, error } = fieldsOf(message);
    this.#hasGoneOn ||= this.revision !== undefined;
    if (typeof method !== 'string') {
      if (error) this.lastError = fieldsOf(error);
      for (const check of this.#checks) check.answer?.(fieldsOf(message));
      return;
    }
    const name = excerpt(method, 60);
    if (this.#methods.size < MAX_NAMES || this.#methods.has(name))
      this.#methods.set(name, (this.#methods.get(name) ?? 0) + 1);
    const request = asRequest(message);
    if (request) this.#learnFrom(request);
    for (const check of this.#checks) {
      if (request) check.request?.(request);
      else check.notification?.(method, fieldsOf(params));
    }
  }

  #learnFrom(request: Request): void {
    const { id, method, params } = request;
    if (hasEnvelope(params) && (this.isModern || !this.revision)) {
      this.#introduce(true, enveloped(params, 'clientInfo'), enveloped(params, 'clientCapabilities'));
      this.#wanted = textOf(enveloped(params, 'protocolVersion'));
    } else if (method === 'initialize') {
      this.#introduce(false, params.clientInfo, params.capabilities);
      this.#wanted = textOf(params.protocolVersion);
    }
    const feature = FEATURE_OF_METHOD.get(method);
    if (feature) this.use(feature);
    if (fieldsOf(params._meta)['io.modelcontextprotocol/logLevel']) this.use('logging');
    if (!this.isCrowd) this.#open.set(id, request);
  }

  #introduce(isModern: boolean, info: unknown, capabilities: unknown): void {
    this.isModern = isModern;
    if (isRecord(info)) this.#info = info;
    this.declared = declaredFeatures(capabilities);
    for (const feature of this.declared)
      if (this.#everDeclared.size < MAX_NAMES) this.#everDeclared.add(excerpt(feature));
  }
}

const textOf = (value: unknown): string | undefined =>
  typeof value === 'string' ? excerpt(value) : undefined;

function flawOf(message: unknown): string | undefined {
  if (message === undefined) return 'A message was not UTF-8 JSON.';
  if (Array.isArray(message)) return `A batch was sent, which only ${BATCH_REVISION} allows.`;
  if (!isRecord(message) || message.jsonrpc !== '2.0') return 'A message lacked "jsonrpc": "2.0".';
  if (!('method' in message)) {
    return 'result' in message === 'error' in message
      ? 'A response needs either a result or an error.'
      : undefined;
  }
  if (typeof message.method !== 'string') return 'A method was not a string.';
  if ('id' in message && !isId(message.id))
    return `The id of ${message.method} was neither a string nor an integer.`;
  if ('id' in message && message.method.startsWith('notifications/')) return `${message.method} had an id.`;
  return 'params' in message && !isRecord(message.params)
    ? `The params of ${message.method} were not an object.`
    : undefined;
}
