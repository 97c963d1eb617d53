import { prettyJson } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { say } from '../../tools/shared.ts';
import { fixture } from './fixture.ts';

const text = { type: 'string' };

export const jsonSchemaFixture = fixture(
  'json_schema_2020_12_tool',
  {
    description:
      'Has an input schema with references, composition and conditions, which a client must pass on whole.',
    inputSchema: z
      .object({
        name: z.string().optional(),
        address: z.object({ street: z.string().optional(), city: z.string().optional() }).optional(),
        contactMethod: z.enum(['phone', 'email']).optional(),
        phone: z.string().optional(),
        email: z.string().optional(),
      })
      .refine(
        (contact) => contact[contact.contactMethod ?? 'email'] !== undefined,
        'Give email, or phone with contactMethod "phone"',
      ),
    listing: {
      inputSchema: {
        $schema: 'https://json-schema.org/draft/2020-12/schema',
        type: 'object',
        $defs: {
          address: { $anchor: 'addressDef', type: 'object', properties: { street: text, city: text } },
        },
        properties: {
          name: text,
          address: { $ref: '#/$defs/address' },
          contactMethod: { type: 'string', enum: ['phone', 'email'] },
          phone: text,
          email: text,
        },
        allOf: [{ anyOf: [{ required: ['phone'] }, { required: ['email'] }] }],
        if: { properties: { contactMethod: { const: 'phone' } }, required: ['contactMethod'] },
        // biome-ignore lint/suspicious/noThenProperty: a keyword of JSON Schema
        then: { required: ['phone'] },
        else: { required: ['email'] },
        additionalProperties: false,
      },
    },
  },
  (contact) => say(prettyJson(contact)),
);
