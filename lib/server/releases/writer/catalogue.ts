import { SPLITS } from '@/lib/core/release/splits';
import type { ReleaseFile, ReleaseSource } from '@/lib/core/release/summary';
import type { ReleaseFacts } from './input';
import { PARQUET_COLUMNS, parquetPath } from './tables';
import type { Tally } from './tally';

const TERMS =
  'citeAs column extract field fileObject fileProperty fileSet format includes isLiveDataset jsonPath key md5 parentField path recordSet references regex repeated replace separator source subField transform';

/** The context that the Croissant 1.0 specification prescribes. */
const CONTEXT = {
  '@language': 'en',
  '@vocab': 'https://schema.org/',
  sc: 'https://schema.org/',
  cr: 'http://mlcommons.org/croissant/',
  rai: 'http://mlcommons.org/croissant/RAI/',
  dct: 'http://purl.org/dc/terms/',
  conformsTo: 'dct:conformsTo',
  data: { '@id': 'cr:data', '@type': '@json' },
  dataType: { '@id': 'cr:dataType', '@type': '@vocab' },
  examples: { '@id': 'cr:examples', '@type': '@json' },
  ...Object.fromEntries(TERMS.split(' ').map((term) => [term, `cr:${term}`])),
};

const KEYWORDS = ['agents', 'failure-attribution'];

const DATA_TYPES = {
  STRING: 'sc:Text',
  INT32: 'sc:Integer',
  DOUBLE: 'sc:Float',
  BOOLEAN: 'sc:Boolean',
};

/** SPDX's ids, by the id that the Hub knows each under. It refuses any other. */
const KNOWN_LICENCES = new Map([
  ...'MIT Apache-2.0 BSD-2-Clause BSD-3-Clause CC0-1.0 CC-BY-4.0 CC-BY-SA-4.0 CC-BY-ND-4.0 CC-BY-NC-4.0 CC-BY-NC-SA-4.0 CC-BY-NC-ND-4.0'
    .split(' ')
    .map((id) => [id.toLowerCase(), id] as const),
  ['odc-by', 'ODC-By-1.0'],
  ['odbl', 'ODbL-1.0'],
]);

/** Croissant takes a licence as an address or as a work, and not as bare text. */
function croissantLicences(sources: ReleaseSource[]): (string | object)[] {
  const spdx = (name: string) => KNOWN_LICENCES.get(name.toLowerCase());
  const names = sources.map(({ licence = 'Not stated' }) => spdx(licence) ?? licence);
  const ids = new Set(KNOWN_LICENCES.values());
  return [...new Set(names)].map((name) =>
    ids.has(name) ? `https://spdx.org/licenses/${name}.html` : { '@type': 'sc:CreativeWork', name },
  );
}

function published({ project, publication, lastChanged }: ReleaseFacts): object {
  const { url, creator = project, date = lastChanged } = publication ?? {};
  return {
    // Like the files' addresses, the default is relative, so it is true wherever the folder is put.
    url: url ?? 'README.md',
    creator: { '@type': 'sc:Organization', name: creator },
    datePublished: date,
  };
}

function recordSet(file: string): object {
  const name = file.replace(/^data\/|\.parquet$/g, '');
  return {
    '@type': 'cr:RecordSet',
    '@id': name,
    name,
    description: `The runs of the ${name} split, with their final labels.`,
    key: { '@id': `${name}/id` },
    field: PARQUET_COLUMNS.map((column) => ({
      '@type': 'cr:Field',
      '@id': `${name}/${column.name}`,
      name: column.name,
      description: column.description,
      dataType: DATA_TYPES[column.type],
      source: { fileObject: { '@id': file }, extract: { column: column.name } },
    })),
  };
}

export function croissant(
  facts: ReleaseFacts,
  sources: ReleaseSource[],
  files: ReleaseFile[],
): object {
  const tables = files.filter(({ path }) => path.endsWith('.parquet'));
  const lines = files.filter(({ path }) => /^\w+\.jsonl$/.test(path));
  return {
    '@context': CONTEXT,
    '@type': 'sc:Dataset',
    conformsTo: 'http://mlcommons.org/croissant/1.0',
    name: facts.project,
    version: facts.name,
    description: facts.notes || 'AI-agent runs, labelled with the step that broke each failed one.',
    keywords: KEYWORDS,
    ...published(facts),
    license: croissantLicences(sources),
    creditText: sources.map(({ name, credit }) => (credit ? `${name}: ${credit}` : name)),
    distribution: [...tables, ...lines].map((file) => ({
      '@type': 'cr:FileObject',
      '@id': file.path,
      name: file.path,
      contentUrl: file.path,
      contentSize: `${file.bytes} B`,
      encodingFormat: tables.includes(file) ? 'application/x-parquet' : 'application/jsonlines',
      sha256: file.sha256,
    })),
    recordSet: tables.map(({ path }) => recordSet(path)),
  };
}

/** The file that a card links to when its licence is not one that the Hub knows. */
export const LICENCE_FILE = 'LICENSE.md';

function hubLicence(sources: ReleaseSource[]): string {
  const [only, ...more] = new Set(sources.map(({ licence }) => licence?.toLowerCase()));
  if (more.length > 0) return 'other';
  if (!only) return 'unknown';
  return KNOWN_LICENCES.has(only) ? only : 'other';
}

export const needsLicenceFile = (sources: ReleaseSource[]): boolean =>
  hubLicence(sources) === 'other';

/** The Hub allows only small letters, digits, dots and hyphens in the name of another licence. */
function licenceName(sources: ReleaseSource[]): string {
  const [only = '', ...more] = new Set(sources.map(({ licence }) => licence?.toLowerCase()));
  if (more.length > 0) return 'mixed-by-source';
  const name = only.match(/[a-z0-9]+(\.[a-z0-9]+)*/g)?.join('-');
  // A name that lost its words, or that reads as a known licence, would misstate the terms.
  return name && name.length <= 60 && !/[^ -~]/.test(only) && !KNOWN_LICENCES.has(name)
    ? name
    : 'custom';
}

/** The YAML header that makes the datasheet a Hugging Face dataset card. */
export function datasetCardHeader(facts: ReleaseFacts, tally: Tally): string {
  const sources = tally.sources();
  return [
    '---',
    `pretty_name: ${JSON.stringify(`${facts.project} ${facts.name}`)}`,
    `license: ${hubLicence(sources)}`,
    ...(needsLicenceFile(sources)
      ? [`license_name: "${licenceName(sources)}"`, `license_link: ${LICENCE_FILE}`]
      : []),
    'tags:',
    ...KEYWORDS.map((word) => `  - ${word}`),
    'configs:',
    '  - config_name: default',
    '    data_files:',
    ...SPLITS.filter((split) => tally.counts.splits[split]).flatMap((split) => [
      `      - split: ${split}`,
      `        path: ${parquetPath(split)}`,
    ]),
    '---',
    '',
  ].join('\n');
}
