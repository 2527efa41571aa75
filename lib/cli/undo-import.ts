import type { Command } from 'commander';
import type { ImportSummary } from '@/lib/core/api/imports';
import { plural } from '@/lib/core/format';
import { undoLines } from '@/lib/core/imports/describe-undo';
import { listImports, previewUndoImport, undoImport } from '@/lib/server/imports';
import { OPERATOR } from '@/lib/server/platform/context';
import { printable, printResult } from './output';
import { withProject } from './project';

interface Flags {
  project: string;
  dryRun?: boolean;
  json?: boolean;
}
type Result = { data: unknown; lines: string[] };

function importLine({ id, createdAt, firstFile, report, undoneAt }: ImportSummary): string {
  const added = report
    ? `${plural(report.added, 'run')}, ${plural(report.labels, 'label')}`
    : 'unfinished';
  return `${id}  ${createdAt}  ${firstFile ?? 'no files'}: ${added}${undoneAt ? ', undone' : ''}`;
}

async function list(project: string): Promise<Result> {
  const { items } = await listImports(OPERATOR, { project, limit: 500 });
  const started = items.filter((item) => item.started);
  const advice = started.length
    ? 'To undo one of these imports, give its id:'
    : 'There are no imports.';
  return { data: { items: started }, lines: [advice, ...started.map(importLine)] };
}

async function undo(project: string, id: string, dryRun?: boolean): Promise<Result> {
  const plan = await (dryRun ? previewUndoImport : undoImport)(OPERATOR, { project, import: id });
  const { goes, stays } = undoLines(plan);
  const lines = [
    dryRun ? 'Would remove:' : 'Removed:',
    ...(goes.length ? goes : ['Nothing']).map((line) => `  ${line}`),
    dryRun ? 'Would keep:' : 'Kept:',
    ...stays.map((line) => `  ${line}`),
  ];
  return { data: plan, lines };
}

async function run(id: string | undefined, flags: Flags): Promise<void> {
  const { data, lines } = await withProject(flags.project, (slug) =>
    id === undefined ? list(slug) : undo(slug, id, flags.dryRun),
  );
  printResult(flags, data, ...lines.map(printable));
}

export function register(program: Command): void {
  program
    .command('undo-import')
    .description("Take back what an import added, and keep everyone's work")
    .argument('[id]', "the import's id; without it, the project's imports are listed")
    .requiredOption('--project <name>', "the project's name or slug")
    .option('--dry-run', 'show what would go and what would stay, and change nothing')
    .option('--json', 'print the result as JSON')
    .action(run);
}
