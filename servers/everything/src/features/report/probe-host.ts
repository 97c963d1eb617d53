import type { ContentBlock } from '@modelcontextprotocol/server';
import { defineTool, READS, textBlock } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies } from '../../dependencies.ts';
import { digitsImage } from './digits-image.ts';
import { FORMS, Probe, Probes } from './probe.ts';

const NEXT =
  'Call report-probe with every six-digit marker that you can see in this result, and in its image.';

export const probeHost = defineTool(
  'probe-host',
  {
    title: 'Probe what reaches the model',
    description:
      'Returns six-digit markers in its text, its structured content, an image and a resource link, and along a long text. Give those that you can see to report-probe, which says what the host shows and where it cuts.',
    inputSchema: z.object({
      length: z
        .int()
        .min(0)
        .max(1_000_000)
        .default(58_000)
        .describe('Characters of long text (default 58000).'),
      lineLength: z
        .int()
        .min(10)
        .max(1_000_000)
        .default(100)
        .describe('Characters in a line (default 100). Short lines find a limit on lines.'),
      forms: z
        .array(z.enum(FORMS))
        .min(1)
        .default([...FORMS])
        .describe('The forms to send (default all). A host may treat one differently beside another.'),
    }),
    annotations: READS,
    isUnfitted: true,
  },
  async (shape, { peer }: Dependencies) => {
    // An older client would reject the whole result for a link.
    const forms = shape.forms.filter((form) => form !== 'link' || peer.revision >= '2025-06-18');
    const id = peer.chance.uuid();
    const probe = new Probe(id, { ...shape, forms });
    peer.own(Probes).set(id, probe);

    const { text, structured, image, link } = probe.markers;
    const content: ContentBlock[] = [];
    if (image) content.push({ type: 'image', ...(await digitsImage(image)) });
    if (link)
      content.push({
        type: 'resource_link',
        uri: `demo://resource/dynamic/text/${link}`,
        name: `Marker ${link}`,
      });
    if (text) content.push(textBlock(`Marker ${text}. ${NEXT}\n${probe.longText('text')}`));
    // The tool has no output schema, since with one it could not leave this out.
    const rest: object = structured
      ? { structuredContent: { marker: structured, next: NEXT, text: probe.longText('structured') } }
      : {};
    return { content, ...rest };
  },
);
