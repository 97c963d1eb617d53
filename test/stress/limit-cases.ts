import { randomBytes } from 'node:crypto';
import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { redirect, reply, serve, text } from '../../servers/fetch/test/site.ts';
import { ENV, repository } from '../../servers/git/test/repository.ts';
import { MB } from './gauges.ts';
import { IS_FULL, range } from './run.ts';

// For each server: how to start it, and calls that pass a limit of its README, with the words that name that limit.
// In place of a tool's name, a case may have a function of the session.

const x = (length) => 'x'.repeat(length);
const times = (length, value) => Array(length).fill(value);
/** The header of a PNG of 9,000 by 9,000 pixels. */
const PNG = Buffer.from('89504e470d0a1a0a0000000d4948445200002328000023280800000000', 'hex');

/** Calls until one is refused, and gives that reply. */
const repeat = (most, callOf) => async (session) => {
  for (const n of range(most)) {
    const reply = await session.call(...callOf(n));
    if (reply.isError) return reply;
  }
};

const thought = (more) => [
  'sequentialthinking',
  { thought: 'a', thoughtNumber: 1, totalThoughts: 1, nextThoughtNeeded: true, ...more },
];

export const LIMIT_CASES = {
  filesystem() {
    const crowd = Object.fromEntries(range(IS_FULL ? 50_001 : 0).map((n) => [`crowd/${n}`, '']));
    const root = temporaryDirectory({
      'huge.png': PNG,
      'huge.txt': x(10_000),
      'x.txt': x(250_001),
      ...crowd,
    });
    for (const name of ['huge.png', 'huge.txt']) truncateSync(join(root, name), 1024 * MB);
    const edit = { oldText: 'x', newText: 'y', replaceAll: true };
    const subscribe = (session) => session.subscribe(pathToFileURL(join(root, 'crowd')).href);
    return {
      args: [root],
      cases: [
        ['read_media_file', { path: 'huge.png', original: true }, /5\.9/],
        ['read_media_file', { path: 'huge.png' }, /256/],
        ['move_files', { moves: times(10_001, { source: 'a', destination: 'b' }) }, /10,?000/],
        ['replace_in_files', { path: 'x.txt', pattern: 'x', replacement: x(10_000) }, /64/],
        ['read_text_file', { path: 'huge.txt' }, /Partial result/],
        ['edit_file', { path: 'huge.txt', edits: [edit] }, /64/],
        ['edit_file', { path: 'x.txt', edits: times(10_001, edit) }, /10,?000/],
        ['edit_file', { path: 'x.txt', edits: [edit] }, /250,?000/],
        ['edit_file', { path: 'x.txt', edits: [{ ...edit, oldText: 'xx', newText: x(10_000) }] }, /64/],
        ['write_file', { path: 'huge.txt', content: '' }, /64/],
        ['delete_path', { path: 'huge.txt' }, /64/],
        ['read_multiple_files', { paths: times(10_001, 'x.txt') }, /10,?000/],
        ['grep_files', { path: 'x.txt', pattern: x(4097) }, /4,?096/],
        ['search_files', { path: '.', pattern: x(1025) }, /1,?024/],
        ['search_files', { path: '.', pattern: 'x', excludePatterns: times(101, 'y') }, /100/],
        ['get_file_info', { path: x(10 * MB) }, /32,?767/],
        ...(IS_FULL ? [[subscribe, {}, /50,?000/]] : []),
      ],
    };
  },

  async fetch() {
    const endless = (type, start) => (_request, response) => {
      const more = () => response.write(x(MB));
      response.writeHead(200, { 'content-type': type }).on('drain', more).write(start);
      more();
    };
    const bomb = Buffer.concat(times(1000, gzipSync(x(MB))));
    const { origin } = await serve({
      '/endless': endless('text/plain', ''),
      '/endless.pdf': endless('application/pdf', '%PDF-1.7\n'),
      '/bomb': text(bomb, { 'content-encoding': 'gzip' }),
      '/large.png': reply('image/png', Buffer.concat([PNG], 1000)),
      '/loop': redirect('/loop'),
    });
    return {
      args: ['--allow-host', new URL(origin).host],
      cases: [
        ['fetch', { url: `${origin}/endless` }, /10,?000,?000/],
        ['fetch', { url: `${origin}/endless.pdf` }, /--max-bytes/],
        ['fetch', { url: `${origin}/bomb` }, /10,?000,?000/],
        ['fetch', { url: `${origin}/large.png` }, /40 megapixels/],
        ['fetch', { url: `${origin}/loop` }, /20 redirects/],
        ['fetch', { url: `${origin}/${x(16_384)}` }, /16,?384/],
        ['fetch', { url: origin, find: x(501) }, /500/],
      ],
    };
  },

  git() {
    const repo = repository({ 'a.txt': `${x(2001)}\n`, 'large.png': Buffer.concat([PNG], 5 * MB) });
    repo.git('checkout', '--quiet', '-b', 'topic');
    repo.commit('Topic', { 'b.txt': x(17 * MB) });
    repo.git('checkout', '--quiet', 'main');
    repo.commit('Main', { 'b.txt': 'b' });
    const uri = `git:///${encodeURIComponent(repo.path)}/file/HEAD/large.png`;
    return {
      args: ['--repository', repo.path],
      env: ENV,
      cases: [
        ['git_show', { revision: x(4097) }, /4,?096/],
        ['git_create_branch', { branch_name: x(4097) }, /4,?096/],
        ['git_add', { files: range(20_000).map((n) => `${n}${x(200)}`) }, /fewer/],
        [({ client }) => client.readResource({ uri }), {}, /4 MiB/],
        ['git_merge', { revision: 'topic' }, /conflicts/],
        ['git_show_conflict', { path: 'b.txt' }, /16 MiB/],
      ],
    };
  },

  memory() {
    const create = (more) => ({ entities: [{ name: 'a', entityType: 'b', observations: [], ...more }] });
    return {
      cases: [
        ['create_entities', create({ name: x(4097) }), /4,?096/],
        ['create_entities', create({ entityType: x(4097) }), /4,?096/],
        ['create_entities', create({ observations: [x(1_000_001)] }), /1,?000,?000/],
        ['create_entities', { entities: times(1_000_001, 0) }, /1,?000,?000/],
        ['search_nodes', { query: x(100_001) }, /100,?000/],
        ['recall', { query: x(100_001) }, /100,?000/],
        ['recall', { query: 'a', limit: 501 }, /500/],
        ['remember', { text: x(50_001) }, /50,?000/],
      ],
    };
  },

  time: () => ({
    cases: [
      ['convert_time', { time: '1582-12-31' }, /1583 to 9999/],
      ['add_duration', { years: 8000 }, /1583 to 9999/],
      ['add_duration', { business_days: 100_001 }, /100,?000/],
      ['add_duration', { holidays: times(1001, '2027-01-01') }, /1,?000/],
      ['add_duration', { business_days: 10_000, holiday_region: 'GB' }, /30 years/],
      ['list_clock_changes', { count: 101 }, /100/],
      ['list_occurrences', { rule: 'FREQ=DAILY', count: 501 }, /500/],
      ['list_occurrences', { rule: 'FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30' }, /20,?000|3 seconds/],
      ['find_meeting_slots', { participants: times(51, {}) }, /50/],
      ['find_meeting_slots', { participants: [{}], from: '2027-01-01', until: '2029-01-01' }, /366/],
      ['find_meeting_slots', { participants: [{}], count: 101 }, /100/],
    ],
  }),

  'sequential-thinking': () => ({
    cases: [
      [...thought({ thought: x(1_000_001) }), /1,?000,?000/],
      [...thought({ branchId: x(201) }), /200/],
      [repeat(201, (n) => thought({ branchFromThought: 1, branchId: `b${n}` })), {}, /200 branches/],
      ...(IS_FULL ? [[repeat(10_001, () => thought({ thoughtNumber: 2 })), {}, /10,?000 thoughts/]] : []),
    ],
  }),

  everything() {
    const subscribeToAll = async (session) => {
      for (const n of range(1001)) await session.subscribe(`demo://resource/dynamic/text/${n + 1}`);
    };
    const noise = (bytes) => `data:;base64,${randomBytes(bytes).toString('base64')}`;
    return {
      cases: [
        ['trigger-long-running-operation', { duration: 3601 }, /3,?600/],
        ['trigger-long-running-operation', { steps: 10_001 }, /10,?000/],
        ['gzip-file-as-resource', { data: noise(6 * MB) }, /5 MiB|5242880/],
        ['gzip-file-as-resource', { data: `data:,${x(11 * MB)}` }, /10485760/],
        [subscribeToAll, {}, /1,?000 subscriptions/],
      ],
    };
  },
};
