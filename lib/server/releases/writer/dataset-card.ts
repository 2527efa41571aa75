import { SPLITS } from '@/lib/core/release/splits';
import type { ReleaseSource } from '@/lib/core/release/summary';
import { parquetPath } from './exports/parquet';
import type { ReleaseFacts } from './input';
import type { Tally } from './tally';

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
