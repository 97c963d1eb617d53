export interface Edit {
  oldText: string;
  newText: string;
  replaceAll?: boolean | undefined;
}

/** The characters from `start` to `end` are replaced by `text`. */
export interface Replacement {
  start: number;
  end: number;
  text: string;
}

/** A place that an edit fits. Its new text is made only on demand, since there may be too many to use. */
export interface Match {
  start: number;
  end: number;
  newText(): string;
}
