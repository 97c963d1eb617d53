import { excerpt, UserError } from '@plumbline-mcp/kit';

export interface Note {
  id: number;
  topic: string;
  text: string;
}

export class Notebook {
  readonly #notes: Note[] = [];
  readonly #listeners = new Set<(topic: string) => void>();
  readonly #capacity: number;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  /** Returns how many notes the topic now has. */
  add(topic: string, text: string): number {
    if (this.#notes.length >= this.#capacity) {
      throw new UserError('The notebook is full. Ask the user to raise --max-notes.');
    }
    this.#notes.push({ id: this.#notes.length + 1, topic, text });
    for (const listener of this.#listeners) listener(topic);
    return this.read(topic).length;
  }

  read(topic: string): string[] {
    const texts = this.#notes.filter((note) => note.topic === topic).map((note) => note.text);
    if (texts.length > 0) return texts;
    throw new UserError(`There are no notes on "${excerpt(topic)}". Add one first.`, { notFound: true });
  }

  /** The notes that came after the one with this id, oldest first. */
  after(id = 0): Note[] {
    return this.#notes.filter((note) => note.id > id);
  }

  topics(prefix = ''): string[] {
    const all = new Set(this.#notes.map((note) => note.topic));
    return [...all].filter((topic) => topic.startsWith(prefix)).sort();
  }

  /** Returns the function that stops listening. */
  onChange(listener: (topic: string) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}
