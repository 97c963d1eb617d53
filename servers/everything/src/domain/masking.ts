export const MASK = '[masked]';

const SECRET_WORDS =
  'token|secret|passw(?:or)?d|passphrase|credential|authorization|cookie|signature|[_-]key|apikey';
const SECRET_NAME = new RegExp(
  `${SECRET_WORDS}|session[_-]?id|^requestState$|^(?:key|auth|sig)$|-auth$`,
  'i',
);
/** Protocol fields that only sound secret. */
const HARMLESS_NAME = /^(?:progressToken|maxTokens)$/;

/** The first group of each pattern is kept. Repeats are bounded, so that a long text takes linear time. */
const SECRETS_IN_TEXT = [
  /\b(Bearer\s{1,8}|Basic\s{1,8}(?=[\w+/]{8,400}=))(?!error=)[\w.~+/-]+=*/gi,
  /(:\/\/)[^\s/@:"]{1,200}:[^\s/@"]{1,400}(?=@)/g,
  /([?&](?:key|code|sig|sessionId)=)[^\s&#"]+/gi,
  new RegExp(String.raw`((?<!progress|max)(?:${SECRET_WORDS})\w{0,20}=)[^\s&#"]+`, 'gi'),
  new RegExp(
    String.raw`((?<!progress|max)(?:${SECRET_WORDS})\w{0,20}"\s{0,8}:\s{0,8}")(?:[^"\\]|\\.){1,8192}`,
    'gi',
  ),
  /(^|[^\w-])(?:eyJ[\w-]{8,4096}\.[\w-]+\.[\w-]*|(?:sk-|gh[pousr]_|github_pat_|xox[a-z]-|AKIA)[\w-]{16,})/g,
];

export function maskText(text: string): string {
  return SECRETS_IN_TEXT.reduce((masked, pattern) => masked.replace(pattern, `$1${MASK}`), text);
}

/** A JSON value without what is named like a secret or looks like one. Schemas keep their shape. */
export function mask(value: unknown, name = ''): unknown {
  if (Array.isArray(value)) return value.map((item) => mask(item, name));
  const isSecret = SECRET_NAME.test(name) && !HARMLESS_NAME.test(name);
  if (typeof value === 'object' && value !== null) {
    const isWhollySecret = isSecret && !('type' in value && 'description' in value);
    const fields = Object.entries(value).map(([key, field]) => [
      key,
      mask(field, isWhollySecret ? name : key),
    ]);
    return Object.fromEntries(fields);
  }
  if (isSecret && (typeof value === 'string' || typeof value === 'number')) return MASK;
  return typeof value === 'string' ? maskText(value) : value;
}
