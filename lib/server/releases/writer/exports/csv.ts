import { csvLine } from '@/lib/core/csv';
import type { FolderWriter } from '@/lib/formats/release/folder';
import { LABEL_COLUMNS } from './columns';
import type { Exporter } from './exporter';

const FILE = 'exports/labels.csv';

export async function csvExporter(folder: FolderWriter): Promise<Exporter> {
  await folder.text(FILE, csvLine(LABEL_COLUMNS.map((column) => column.name)));
  return {
    add: (entry, stepRefs) =>
      folder.text(FILE, csvLine(LABEL_COLUMNS.map((column) => column.value(entry, stepRefs)))),
  };
}
