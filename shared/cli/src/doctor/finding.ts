export interface Finding {
  verdict: 'good' | 'warning' | 'fault';
  text: string;
}

export const good = (text: string): Finding => ({ verdict: 'good', text });
export const warning = (text: string): Finding => ({ verdict: 'warning', text });
export const fault = (text: string): Finding => ({ verdict: 'fault', text });

const MARKS = { good: '✓', warning: '!', fault: '✗' };

export const formatFinding = ({ verdict, text }: Finding): string =>
  `  ${MARKS[verdict]} ${text.replaceAll('\n', '\n    ')}`;
