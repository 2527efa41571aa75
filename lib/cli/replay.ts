import { setMaxListeners } from 'node:events';
import { rename } from 'node:fs/promises';
import path from 'node:path';
import { Option, type Command } from 'commander';
import { formatCount, plural } from '@/lib/core/format';
import { METHODS } from '@/lib/eval/methods/registry';
import { runCommand } from '@/lib/eval/replay/command';
import { testLabels } from '@/lib/eval/replay/labels';
import { openOutcomes, tallyOf, type Outcomes } from '@/lib/eval/replay/outcomes-file';
import { repairRuns } from '@/lib/eval/replay/repair';
import { replayReport, replayText, writeReplayFiles } from '@/lib/eval/replay/report';
import { runAll } from '@/lib/eval/replay/run-all';
import { searchSteps } from '@/lib/eval/replay/search';
import { requestOf, type Rerun } from '@/lib/eval/replay/starts';
import { sha256 } from '@/lib/formats/release/folder';
import { dataPath } from '@/lib/server/platform/data-folder';
import { listOf, wholeNumber } from './eval-options';
import { withInput } from './input';
import { printable, printResult, say, sayAtMostEvery } from './output';
import { readReplayInput, type ReplayInputFlags } from './replay-input';

interface Flags extends ReplayInputFlags {
  command: string;
  attempts: number;
  candidates: number;
  concurrency: number;
  timeout: number;
  repair?: boolean;
  estimate?: boolean;
  out?: string;
  json?: boolean;
}

const EXPERIMENTS = { labels: testLabels, search: searchSteps, repair: repairRuns };
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const NAMED_ERRORS = 20;
const MOST_ATTEMPTS = 10_000;
/** A timer cannot wait for much longer. */
const LONGEST_TIMEOUT = 2_000_000;

function checkUsage(paths: string[], flags: Flags, command: Command): void {
  const hasMethods = flags.method ?? flags.predictions;
  const [fault] = [
    !paths.length &&
      !(flags.search && flags.project) &&
      'Give a release, or --search with --project for the runs that await a ruling.',
    !flags.command.trim() && '--command is empty.',
    flags.repair && !hasMethods && '--repair needs --method or --predictions.',
    hasMethods &&
      !(flags.search || flags.repair) &&
      '--method and --predictions go with --search or --repair.',
    flags.attempts > MOST_ATTEMPTS && `--attempts is at most ${formatCount(MOST_ATTEMPTS)}.`,
    flags.timeout > LONGEST_TIMEOUT && `--timeout is at most ${formatCount(LONGEST_TIMEOUT)}.`,
  ].filter(Boolean);
  if (fault) command.error(`error: ${fault}`);
}

/** Runs the command with progress. Says whether a signal stopped it. */
async function rerunAll(reruns: Rerun[], outcomes: Outcomes, flags: Flags): Promise<boolean> {
  const stopping = new AbortController();
  const { signal } = stopping;
  const stop = () => stopping.abort();
  setMaxListeners(0, signal);
  for (const name of SIGNALS) process.on(name, stop);

  const progress = sayAtMostEvery(2000);
  let done = tallyOf(outcomes, reruns).reruns;
  let errors = 0;
  const gaveUp = await runAll(
    reruns,
    outcomes,
    (rerun) => runCommand(flags.command, requestOf(rerun), { seconds: flags.timeout, signal }),
    {
      concurrency: flags.concurrency,
      signal,
      onReply({ run, arm, step, attempt }, reply) {
        if (reply.outcome !== 'error') done++;
        else if (++errors <= NAMED_ERRORS) {
          say(`error: ${run.sourceId}, ${arm} at step ${step}, attempt ${attempt}: ${reply.error}`);
        }
        progress(
          `${formatCount(done)} of ${plural(reruns.length, 'rerun')}, ${plural(errors, 'error')}`,
        );
      },
    },
  ).finally(() => SIGNALS.forEach((name) => process.off(name, stop)));
  if (gaveUp) say(gaveUp);
  return signal.aborted;
}

async function replay(paths: string[], flags: Flags, command: Command): Promise<void> {
  checkUsage(paths, flags, command);
  const { attempts, seed, project, out } = flags;
  const database = project === undefined ? undefined : await import('./replay-project');
  // A project that does not exist should fail before the work, not after it.
  if (paths.length) await database?.requireProject(project ?? '');

  const mode = flags.search ? 'search' : flags.repair ? 'repair' : 'labels';
  const { release, data, subjects, predictions, ...input } = await readReplayInput(paths, flags);
  const experiment = EXPERIMENTS[mode](subjects, { ...flags, predictions });
  const warnings = [...input.warnings, ...experiment.warnings];
  for (const warning of warnings) say(`warning: ${warning}`);
  const planned = experiment.reruns.length;
  if (flags.estimate) return printResult(flags, { reruns: { planned } }, plural(planned, 'rerun'));

  const round = sha256(JSON.stringify([flags.command, seed])).slice(0, 12);
  const own = dataPath('replays', `${mode}-${data}-${round}`);
  const file = out ? path.join(out, 'outcomes.jsonl') : `${own}.jsonl`;
  const outcomes = openOutcomes(file, { round, data });
  const kept = tallyOf(outcomes, experiment.reruns).reruns;
  say(
    kept
      ? `Carrying on from ${formatCount(kept)} of ${plural(planned, 'outcome')} in ${file}. If your harness has changed, delete that file.`
      : `Making ${plural(planned, 'rerun')}, ${flags.concurrency} at a time.`,
  );

  const interrupted = await rerunAll(experiment.reruns, outcomes, flags);
  const about = { mode, release, attempts, seed, warnings } as const;
  const report = replayReport(experiment, outcomes, about);
  const done = report.data.reruns.succeeded + report.data.reruns.failed;
  if (done < planned) {
    say(
      `${formatCount(done)} of ${plural(planned, 'rerun')} have an outcome, in ${file}. The same command line carries on, and tries any errors again.`,
    );
    process.exitCode = interrupted ? 130 : 1;
    if (interrupted) return;
  }

  if (out) await writeReplayFiles(out, report);
  const recorded = await database?.recordOutcomes(project ?? '', report.data.outcomes);
  if (done || flags.json) {
    printResult(flags, { ...report.data, recorded }, ...replayText(report).map(printable));
  }
  if (out) say(`Wrote ${path.join(out, `${mode}.json`)}, with CSV, LaTeX and outcomes beside it.`);
  else if (done === planned) {
    // Nobody chose this file, so a later replay must not take its outcomes for its own.
    const finished = `${own}-${Date.now()}.jsonl`;
    await rename(file, finished);
    say(`The outcomes are in ${finished}`);
  }
}

export function register(program: Command): void {
  const names = METHODS.map((method) => method.name);
  const another = (text: string, earlier: string[] = []) => [...earlier, text];
  withInput(program.command('replay'), '[path...]')
    .description("Test a release's labels by rerunning your agent, corrected and unchanged")
    .requiredOption(
      '--command <cmd>',
      'reads a rerun as JSON, and prints {"outcome": "succeeded"} or "failed"',
    )
    .option('--attempts <n>', 'reruns of each arm', wholeNumber(1), 10)
    .option('--search', "find the earliest of a run's candidate steps at which a change helps")
    .addOption(
      new Option('--repair', 'rerun from the step that each method blames').conflicts('search'),
    )
    .option('--method <names>', `any of ${names.join(', ')}`, listOf(names))
    .option('--predictions <[name=]file>', "another method's answers", another)
    .option('--with-reference', 'the methods get, or had, the reference answer')
    .option('--candidates <n>', "steps of each method's ranking to search", wholeNumber(1), 3)
    .option('--run <id>', 'only this run; repeat for more', another)
    .option('--project <name>', 'record the outcomes there; with no path, search its disputes')
    .option('--concurrency <n>', 'commands at once', wholeNumber(1), 4)
    .option('--timeout <seconds>', 'for one rerun', wholeNumber(1), 600)
    .option('--seed <n>', "for the attempts' seeds and the intervals", wholeNumber(0), 0)
    .option('--estimate', 'print the number of reruns, and make none')
    .option('--out <dir>', 'keep the outcomes there, with the tables as JSON, CSV and LaTeX')
    .option('--json', 'print the result as JSON')
    .action(replay);
}
