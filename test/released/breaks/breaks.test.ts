import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { PINS } from '../observe';
import { lostData, readBackup } from './backup';
import { changedValues, lostFields } from './data';
import { helpBreaks } from './help';
import { apiBreaks, type OpenApi, type Schema } from './openapi';

// Each check is given the first pin, and a copy of it with one thing broken or one thing added.
const { json, folder } = PINS.find(({ name }) => name === 'v1')!;

describe('the check of the OpenAPI document', () => {
  const REVIEW = '/projects/{project}/runs/{run}/review';
  const schemaOf = (holder?: { content?: Record<string, { schema: Schema }> }) =>
    holder!.content!['application/json']!.schema;
  const body = (api: OpenApi, at = '/projects') => schemaOf(api.paths[at]!.post!.requestBody);
  const reply = (api: OpenApi) => schemaOf(api.paths['/me']!.get!.responses[200]);
  const runs = (api: OpenApi) => api.paths['/projects/{project}/runs']!.get!.parameters!;
  const outcome = (api: OpenApi) => runs(api).find(({ name }) => name === 'outcome')!;
  const verdicts = (api: OpenApi) => body(api, REVIEW).properties!.answer!.oneOf!;

  function after(edit: (api: OpenApi) => unknown) {
    const edited = json('openapi.json');
    edit(edited);
    return apiBreaks(json('openapi.json'), edited);
  }

  it.each<[string, (api: OpenApi) => unknown]>([
    ['GET /me is gone', (api) => delete api.paths['/me']!.get],
    ['query:outcome is gone', (api) => (outcome(api).name = 'result')],
    ['query:outcome has become required', (api) => (outcome(api).required = true)],
    ['query:outcome refuses "failed"', (api) => outcome(api).schema!.enum!.shift()],
    ['body.kind has become required', (api) => body(api).required!.push('kind')],
    ['name has a narrower maxLength', (api) => (body(api).properties!.name!.maxLength = 5)],
    ['name has a narrower pattern', (api) => (body(api).properties!.name!.pattern = '^a')],
    ['name refuses string', (api) => (body(api).properties!.name!.type = 'number')],
    ['body.answer.', (api) => verdicts(api).splice(1, 1)],
    ['answer.luck is gone', (api) => delete verdicts(api)[0]!.properties!.luck],
    ['reply.email is gone', (api) => delete reply(api).properties!.email],
    ['reply.email may be left out', (api) => (reply(api).required = ['id', 'name'])],
    ['reply.id is not of type string', (api) => (reply(api).properties!.id!.type = 'number')],
  ])('finds that %s', (line, edit) => {
    expect(after(edit)).toContainEqual(expect.stringContaining(line));
  });

  it('allows additions, wider inputs, and schemas that move behind a reference', () => {
    const breaks = after((api) => {
      api.paths['/new'] = api.paths['/me']!;
      runs(api).push({ name: 'mode', in: 'query', schema: { type: 'string' } });
      outcome(api).schema!.enum!.push('crashed');
      body(api).required = [];
      const name = { anyOf: [{ type: 'null' }, { type: 'string' }] };
      Object.assign(api, { shared: { name } });
      body(api).properties!.name = { $ref: '#/shared/name' };
      reply(api).properties!.avatar = { type: 'string' };
    });
    expect(breaks).toEqual([]);
  });
});

describe('the check of commands', () => {
  const old = json('help.json');
  const after = (command: string, from: string | RegExp, to: string) =>
    helpBreaks(old, { ...old, [command]: old[command].replace(from, to) });

  it.each([
    ['verify is gone', 'verify', /[^]*/, ''],
    ['backup --force is gone', 'backup', '--force', '--replace'],
    ['backup --force took nothing and takes a value', 'backup', '--force', '--force <why>'],
    ['convert --format refuses table', 'convert', /,\s+"table"/, ''],
    ['eval --method refuses anomaly', 'eval', 'anomaly, ', ''],
    ['verify needs more arguments', 'verify', '<dir>', '<dir> <key>'],
    ['convert takes fewer arguments', 'convert', '<path...>', '<path>'],
  ])('finds that %s', (line, command, from, to) => {
    expect(after(command, from, to)).toEqual([line]);
  });

  it('allows new flags, choices and optional arguments', () => {
    expect(after('backup', '  --force', '  --quiet  say less\n  -f, --force')).toEqual([]);
    expect(after('convert', '"table"', '"table", "parquet"')).toEqual([]);
    expect(after('verify', '<dir>', '[dir] [key]')).toEqual([]);
  });
});

describe('the checks of answers', () => {
  const old = {
    total: 2,
    items: [
      { id: 'a', note: null },
      { id: 'b', step: 2 },
    ],
  };

  it('find a field that has gone or changed its type, and allow other values', () => {
    expect(lostFields(old, { total: '2', items: [{ id: 'a' }] }, 'runs')).toEqual([
      'runs.total was a number and is a string',
      'runs.items[].note is gone',
      'runs.items[].step is gone',
    ]);
    const other = { total: 1, more: true, items: [{ id: 'c', note: 'Slow', step: null }] };
    expect(lostFields(old, other, 'runs')).toEqual([]);
  });

  it('find another run id, another prediction and a missing item, and allow new fields', () => {
    const [{ runs }] = json('run-ids.json');
    expect(changedValues(runs, [{ ...runs[0], id: 'x' }, ...runs.slice(1)], 'ids')).toHaveLength(1);
    const predicted = json('predictions.json');
    const moved = predicted.with(0, { ...predicted[0], step: 99 });
    expect(changedValues(predicted, moved, 'model')).toHaveLength(1);
    expect(changedValues(old, { ...old, items: [] }, 'runs')).toEqual([
      'runs.items had 2 items and has 0',
    ]);
    expect(changedValues(old, { ...old, more: true }, 'runs')).toEqual([]);
  });
});

describe('the check of a restored backup', () => {
  const read = () => readBackup(path.join(folder, 'backup.zip'));

  it('finds a lost row, cell, table, file and counter', async () => {
    const [old, now] = [await read(), await read()];
    now.tables.Step!.pop();
    now.tables.Ruling![0]!.rationale = '';
    delete now.tables.Rerun;
    const digest = now.blobs.pop();
    now.sequences.find(({ name }) => name === 'Run_id_seq')!.value = '1';
    expect(lostData(old, now)).toEqual([
      'The table Rerun is gone',
      'Ruling lacks 1 of its rows (values differ in: rationale)',
      expect.stringContaining('Step lacks 1 of its rows'),
      `The file ${digest} is gone`,
      'The counter Run_id_seq has fallen back',
    ]);
  });

  it('allows new columns, and those declared as moved', async () => {
    const [old, now] = [await read(), await read()];
    now.tables.User = now.tables.User!.map((row) => ({ ...row, theme: 'dark', name: undefined }));
    expect(lostData(old, now, ['User.name'])).toEqual([]);
  });
});

describe.each(PINS)('the pin $name', (pin) => {
  it('has rows in every table but the passing ones and the search index', async () => {
    const { tables } = await readBackup(path.join(pin.folder, 'backup.zip'));
    const empty = Object.keys(tables).filter((name) => tables[name]!.length === 0);
    expect(
      empty.filter((name) => !['DroppedBlob', 'RateLimit', 'RunWords'].includes(name)),
    ).toEqual([]);
  });

  it('has a run of every format that its version reads', () => {
    const offered = /choices: ([^)]*)/.exec(pin.json('help.json').convert)![1]!.match(/[\w-]+/g)!;
    const pinned = pin.json('run-ids.json').map(({ folder }: { folder: string }) => folder);
    expect(pinned).toEqual(expect.arrayContaining(offered));
  });
});
