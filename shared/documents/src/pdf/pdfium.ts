/// <reference path="../libraries.d.ts" />
// PDFium's C interface. The package's own classes cover little of it: no positions, annotations or paths.
import { readFileSync } from 'node:fs';
import { PDFiumModule } from '@hyzyla/pdfium';
import wasmPath from '@hyzyla/pdfium/pdfium.wasm';
import { encrypted } from '../section.ts';

type Name = `${'FPDF' | 'FORM'}${string}` | 'malloc' | 'free';

interface Runtime {
  wasmExports: Record<Name, (...args: number[]) => number>;
  HEAPU8: Uint8Array;
  HEAPF32: Float32Array;
  HEAPF64: Float64Array;
  HEAP32: Int32Array;
}

export const OBJECTS = { text: 1, path: 2, image: 3, group: 5 };
/** The way in which the recognised text of a scan is drawn. */
export const INVISIBLE = 3;
const HEAPS = { float: 'HEAPF32', double: 'HEAPF64', int: 'HEAP32' } as const;
const SCRATCH_BYTES = 256;

const PASSWORD_ERRORS = [4, 5];

export class Pdfium {
  static #shared: Pdfium | undefined;
  readonly #runtime: Runtime;
  /** Where functions write their results. */
  readonly #scratch: number;
  readonly #keys = new Map<string, number>();
  #hasCrashed = false;

  /** One for each thread, since the memory of an instance is freed only when the garbage collector gets to it. */
  static async load(): Promise<Pdfium> {
    const kept = Pdfium.#shared;
    if (kept && !kept.#hasCrashed) return kept;
    // By default it prints to stdout, which is the protocol's.
    const options = {
      wasmBinary: readFileSync(new URL(wasmPath, import.meta.url)),
      locateFile: () => '',
      print() {},
      printErr() {},
    };
    Pdfium.#shared = new Pdfium((await PDFiumModule(options)) as unknown as Runtime);
    return Pdfium.#shared;
  }

  private constructor(runtime: Runtime) {
    this.#runtime = runtime;
    this.call('FPDF_InitLibrary');
    this.#scratch = this.allocate(SCRATCH_BYTES);
  }

  get heap(): Buffer {
    return Buffer.from(this.#runtime.HEAPU8.buffer);
  }

  call(name: Name, ...args: number[]): number {
    try {
      return (this.#runtime.wasmExports[name] as (...args: number[]) => number)(...args);
    } catch (error) {
      this.#hasCrashed = true;
      throw error;
    }
  }

  /** Zeroed memory, which the caller frees. */
  allocate(size: number): number {
    const pointer = this.call('malloc', size + 1) >>> 0;
    if (!pointer) throw new RangeError('Out of memory');
    this.heap.fill(0, pointer, pointer + size + 1);
    return pointer;
  }

  #copy(bytes: Uint8Array): number {
    const pointer = this.allocate(bytes.length);
    this.heap.set(bytes, pointer);
    return pointer;
  }

  /** The name of a dictionary's entry, as a C string. */
  key(name: string): number {
    if (!this.#keys.has(name)) this.#keys.set(name, this.#copy(Buffer.from(name)));
    return this.#keys.get(name) as number;
  }

  /** The `count` numbers that a function writes after its `args`, to a pointer each or to one struct. Zeros if it fails. */
  numbers(type: keyof typeof HEAPS, count: number, name: Name, args: number[], pointers = count): number[] {
    const size = type === 'double' ? 8 : 4;
    const all = [...args];
    for (let index = 0; index < pointers; index++) all.push(this.#scratch + index * size);
    const isWritten = this.call(name, ...all);
    const heap = this.#runtime[HEAPS[type]];
    const result: number[] = [];
    for (let index = 0; index < count; index++)
      result.push(isWritten ? (heap[this.#scratch / size + index] as number) : 0);
    return result;
  }

  /** The text from a function whose last arguments are a buffer and its length. */
  text(name: Name, args: number[], encoding: 'utf16le' | 'utf8' = 'utf16le'): string {
    const length = this.call(name, ...args, 0, 0);
    const pointer = this.allocate(length);
    this.call(name, ...args, pointer, length);
    const text = this.heap.toString(encoding, pointer, pointer + length);
    this.call('free', pointer);
    return text.replaceAll('\0', '');
  }

  /** Of a page, or of a group of objects in it. */
  *textObjects(parent: number, kind: 'Page' | 'FormObj' = 'Page'): Generator<number> {
    for (let index = 0, count = this.call(`FPDF${kind}_CountObjects`, parent); index < count; index++) {
      const object = this.call(`FPDF${kind}_GetObject`, parent, index);
      const type = this.call('FPDFPageObj_GetType', object);
      if (type === OBJECTS.text) yield object;
      else if (type === OBJECTS.group) yield* this.textObjects(object, 'FormObj');
    }
  }

  open(bytes: Uint8Array): Pdf {
    const file = this.#copy(bytes);
    const handle = this.call('FPDF_LoadMemDocument', file, bytes.length, 0);
    if (!handle) {
      this.call('free', file);
      const isLocked = PASSWORD_ERRORS.includes(this.call('FPDF_GetLastError'));
      throw isLocked ? encrypted() : new Error('its list of pages cannot be read');
    }
    // The form's callbacks are all optional. The first member is the version of their struct.
    const callbacks = this.allocate(SCRATCH_BYTES);
    this.heap[callbacks] = 1;
    const form = this.call('FPDFDOC_InitFormFillEnvironment', handle, callbacks);
    return {
      pdfium: this,
      handle,
      form,
      pageCount: this.call('FPDF_GetPageCount', handle),
      withPage: (number, use) => {
        const page = this.call('FPDF_LoadPage', handle, number - 1);
        if (!page) throw new Error(`page ${number} cannot be read`);
        this.call('FORM_OnAfterLoadPage', page, form);
        try {
          return use(page);
        } finally {
          this.call('FORM_OnBeforeClosePage', page, form);
          this.call('FPDF_ClosePage', page);
        }
      },
      close: () => {
        if (this.#hasCrashed) return;
        this.call('FPDFDOC_ExitFormFillEnvironment', form);
        this.call('FPDF_CloseDocument', handle);
        for (const pointer of [callbacks, file]) this.call('free', pointer);
      },
    };
  }
}

export interface Pdf {
  pdfium: Pdfium;
  handle: number;
  form: number;
  pageCount: number;
  /** `number` is from 1. */
  withPage<Result>(number: number, use: (page: number) => Result): Result;
  close(): void;
}
