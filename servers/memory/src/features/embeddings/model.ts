// What differs from one model to another: the prefixes that it was trained with, the texts that it refuses, and
// how alike it finds things that have nothing in common.
import { UserError, uptimeMs } from '@plumbline-mcp/kit';
import { wellFormed } from '../../domain/text/words.ts';
import { cosine } from './matrix.ts';
import type { Embedder } from './types.ts';

/** For a question and for a fact, as the models' cards give them. */
const PREFIXES: [RegExp, string, string][] = [
  [/nomic-embed-text/i, 'search_query: ', 'search_document: '],
  [/\be5-(small|base|large)(?!-instruct)/i, 'query: ', 'passage: '],
  [/embeddinggemma/i, 'task: search result | query: ', 'title: none | text: '],
  [/arctic-embed(2|.*v2)/i, 'query: ', ''],
  [
    /mxbai-embed|arctic-embed|bge-(small|base|large)(?!-zh)/i,
    'Represent this sentence for searching relevant passages: ',
    '',
  ],
];

/** Models that learned only English. To them, any two texts in another script look alike. */
const ENGLISH_ONLY = /\ball-(minilm|mpnet)|\bbge-\w+-en\b/i;

/** None of these has anything to do with another. */
const UNRELATED = {
  questions: ['Which ferry leaves first?', 'How is the invoice numbered?', 'Who painted the ceiling?'],
  facts: [
    'Tin melts at a low heat',
    'Owns a striped umbrella',
    'The glacier has shrunk',
    'Forgot the chess clock',
  ],
};
/** What the default model gives unrelated texts. The weights of recall are on its scale. */
const USUAL_FLOOR = 0.05;
const SHORT_LENGTH = 200;
const QUESTION_TIMEOUT_MS = 5000;
/** After a question has timed out, the next ones go by words for this long. */
const REST_MS = 15_000;

/** A failure that one text of a batch may have caused. */
export class BatchError extends UserError {}

type Scale = (cosine: number) => number;

export class Model {
  readonly embedder: Embedder;
  readonly #prefix: { question: string; fact: string };
  readonly #isEnglishOnly: boolean;
  #scales: { questions: Scale; facts: Scale } | undefined;
  #resting = { until: 0, error: undefined as unknown };

  constructor(embedder: Embedder, name: string) {
    const [, question = '', fact = ''] = PREFIXES.find(([pattern]) => pattern.test(name)) ?? [];
    this.embedder = embedder;
    this.#prefix = { question, fact };
    this.#isEnglishOnly = ENGLISH_ONLY.test(name);
  }

  canRead(text: string): boolean {
    const countOf = (letters: RegExp) => text.match(letters)?.length ?? 0;
    return !this.#isEnglishOnly || countOf(/\p{sc=Latin}/gu) * 2 >= countOf(/\p{L}/gu);
  }

  /** Changes whenever the vectors of facts would. */
  get id(): string {
    return `${this.embedder.model} ${this.#prefix.fact}`.trim();
  }

  async question(text: string): Promise<number[]> {
    return (await this.#promptly([this.#prefix.question + text]))[0] ?? [];
  }

  /** Undefined for a text that the model cannot read, or refuses even when it is cut short. */
  async facts(texts: string[]): Promise<(number[] | undefined)[]> {
    const readable = texts.filter((text) => this.canRead(text));
    if (readable.length < texts.length) {
      const vectors = readable.length > 0 ? await this.facts(readable) : [];
      return texts.map((text) => vectors[readable.indexOf(text)]);
    }
    const embed = (some: string[]) => this.embedder.embed(some.map((text) => this.#prefix.fact + text));
    const unlessRefused = (some: string[]) =>
      embed(some).catch(async (error) => {
        if (!(error instanceof BatchError)) throw error;
        // If a harmless text fails too, the fault is the endpoint's.
        await embed(UNRELATED.facts.slice(0, 1));
        return undefined;
      });
    const vectors = await unlessRefused(texts);
    if (vectors) return vectors;
    if (texts.length === 1)
      return (
        (await unlessRefused(texts.map((text) => wellFormed(text.slice(0, SHORT_LENGTH))))) ?? [undefined]
      );
    const half = Math.ceil(texts.length / 2);
    return [...(await this.facts(texts.slice(0, half))), ...(await this.facts(texts.slice(half)))];
  }

  /** Puts the cosine of a question and a fact, or of two facts, on the usual scale. */
  async scales(): Promise<{ questions: Scale; facts: Scale }> {
    if (this.#scales) return this.#scales;
    const { question, fact } = this.#prefix;
    const vectors = await this.#promptly([
      ...UNRELATED.questions.map((text) => question + text),
      ...UNRELATED.facts.map((text) => fact + text),
    ]);
    const facts = vectors.splice(UNRELATED.questions.length);
    const scaleOf = (ones: number[][]): Scale => {
      const cosines = ones.flatMap((one) =>
        facts.filter((other) => other !== one).map((other) => cosine(one, other)),
      );
      const mean = cosines.reduce((sum, each) => sum + each) / cosines.length;
      const floor = Math.max(0, (mean - USUAL_FLOOR) / (1 - USUAL_FLOOR));
      return (value) => (value - floor) / (1 - floor);
    };
    this.#scales = { questions: scaleOf(vectors), facts: scaleOf(facts) };
    return this.#scales;
  }

  /** The model behind the name is another now. */
  forget(): void {
    this.#scales = undefined;
  }

  async #promptly(texts: string[]): Promise<number[][]> {
    const start = uptimeMs();
    if (start < this.#resting.until) throw this.#resting.error;
    return this.embedder.embed(texts, QUESTION_TIMEOUT_MS).catch((error) => {
      const now = uptimeMs();
      if (now - start > QUESTION_TIMEOUT_MS / 2) this.#resting = { until: now + REST_MS, error };
      throw error;
    });
  }
}
