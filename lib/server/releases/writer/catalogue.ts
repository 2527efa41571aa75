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

const DATA_TYPES = {
  STRING: 'sc:Text',
  INT32: 'sc:Integer',
  DOUBLE: 'sc:Float',
  BOOLEAN: 'sc:Boolean',
};

function recordSet(file: string): object {
  const name = file.replace(/^data\/|\.parquet$/g, '');
  return {
    '@type': 'cr:RecordSet',
    '@id': name,
    name,
    description: `The runs of the ${name} split, with their final labels.`,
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
    license: [...new Set(sources.map(({ licence }) => licence ?? 'Not stated'))],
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

/** The Hub refuses a licence id that it does not know. */
const HUB_LICENCES =
  /^(mit|apache-2\.0|bsd-[23]-clause|cc0-1\.0|cc-by(-nc)?(-sa|-nd)?-4\.0|odc-by|odbl)$/;

function hubLicence(sources: ReleaseSource[]): string {
  const [only, ...more] = new Set(sources.map(({ licence }) => licence?.toLowerCase()));
  if (more.length > 0) return 'other';
  if (!only) return 'unknown';
  return HUB_LICENCES.test(only) ? only : 'other';
}

/** The YAML header that makes the datasheet a Hugging Face dataset card. */
export function datasetCardHeader(facts: ReleaseFacts, tally: Tally): string {
  return [
    '---',
    `pretty_name: ${JSON.stringify(`${facts.project} ${facts.name}`)}`,
    `license: ${hubLicence(tally.sources())}`,
    'tags:',
    '  - agents',
    '  - failure-attribution',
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
