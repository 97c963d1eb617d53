import { ADDS, defineTool, textBlock } from '@plumbline-mcp/kit';
import type { Dependencies } from '../dependencies.ts';
import { describeInputs, rawResult, STATUS_OF_FORM } from '../protocol/forms.ts';
import { ask, type Form, fieldsKnownTo, formQuestion } from '../protocol/questions.ts';
import { NO_ARGUMENTS } from './shared.ts';

const titled = (prefix: string, titles: string[]) =>
  titles.map((title, index) => ({ const: `${prefix}-${index + 1}`, title }));
const oneToThree = { type: 'array', minItems: 1, maxItems: 3 } as const;

const FIELDS: Form['properties'] = {
  name: { type: 'string', title: 'Name', description: 'The only field that is required.' },
  check: { type: 'boolean', title: 'Agree to the terms' },
  firstLine: { type: 'string', title: 'First line', default: 'It was a dark and stormy night.' },
  email: { type: 'string', title: 'Email', format: 'email' },
  homepage: { type: 'string', title: 'Home page', format: 'uri' },
  birthdate: { type: 'string', title: 'Date of birth', format: 'date' },
  integer: { type: 'integer', title: 'A whole number', minimum: 1, maximum: 100, default: 42 },
  number: { type: 'number', title: 'Any number', minimum: 0, maximum: 1000, default: 3.14 },
  untitledSingleSelectEnum: {
    type: 'string',
    title: 'One of these',
    enum: ['Monica', 'Rachel', 'Joey', 'Chandler', 'Ross', 'Phoebe'],
    default: 'Monica',
  },
  untitledMultipleSelectEnum: {
    ...oneToThree,
    title: 'Some of these',
    items: { type: 'string', enum: ['Guitar', 'Piano', 'Violin', 'Drums', 'Bass'] },
    default: ['Guitar'],
  },
  titledSingleSelectEnum: {
    type: 'string',
    title: 'One of these, by title',
    oneOf: titled('hero', ['Odysseus', 'Mulan', 'Gilgamesh']),
    default: 'hero-1',
  },
  titledMultipleSelectEnum: {
    ...oneToThree,
    title: 'Some of these, by title',
    items: { anyOf: titled('fish', ['Tuna', 'Salmon', 'Trout']) },
    default: ['fish-1'],
  },
  legacyTitledEnum: {
    type: 'string',
    title: 'One of these, with enumNames',
    enum: ['pet-1', 'pet-2', 'pet-3', 'pet-4', 'pet-5'],
    enumNames: ['Cats', 'Dogs', 'Birds', 'Fish', 'Reptiles'],
    default: 'pet-1',
  },
};

const MARKS = { accept: '✅', decline: '❌', cancel: '⚠️' };

export const triggerElicitationRequest = defineTool(
  'trigger-elicitation-request',
  {
    title: 'Show the user a form',
    description:
      'Shows a form with every kind of field, format, default and enum, and returns the answer. Needs the elicitation capability.',
    inputSchema: NO_ARGUMENTS,
    annotations: ADDS,
  },
  (_args, { peer }: Dependencies, ctx) => {
    const fields = fieldsKnownTo(peer.revision, FIELDS);
    const form = formQuestion('Please provide inputs for the following fields:', fields, ['name']);
    return ask(ctx, { form }, ({ form: answer }) => ({
      content: [
        textBlock(`${MARKS[answer.action]} ${STATUS_OF_FORM[answer.action]}`),
        ...describeInputs(form.request, answer),
        rawResult(answer),
      ],
    }));
  },
);
