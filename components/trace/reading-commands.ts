import { isFiltering, neighbour, turnLeads } from '@/lib/core/reading/visible-steps';
import type { Mark } from './annotations';
import { useCommandDialog, type Command } from './commands';
import { selectFocus } from './parts/shown-text';
import { runLink } from './requests';
import { chooseReadingMode } from './store/reading-mode';
import { foldsTurns, isBrief } from './store/shown-steps';
import type { ReaderState, ReaderStore } from './store/state';

export const FIND_FIELD = 'find-in-run';

/** Moves to the neighbour among these steps, which by default are those in the list. */
function moveStep(store: ReaderStore, direction: 1 | -1, among = store.getState().visible): void {
  const { current, moveTo } = store.getState();
  moveTo(neighbour(among, current, direction) ?? current);
}

function moveTurn(store: ReaderStore, direction: 1 | -1): void {
  const { visible, turns, filter } = store.getState();
  moveStep(store, direction, isFiltering(filter) ? visible : turnLeads(visible, turns));
}

export function toggleTurns(store: ReaderStore): void {
  const { byTurn, showStatus } = store.getState();
  chooseReadingMode(!byTurn);
  showStatus(byTurn ? 'Reading step by step.' : 'Reading by turn.');
}

/** Moves to the next or previous of these steps, and wraps around at either end. */
export function jumpAmong(
  store: ReaderStore,
  steps: number[],
  direction: 1 | -1,
  noun: string,
): void {
  const { current, revealStep, showStatus } = store.getState();
  const step = neighbour(steps, current, direction) ?? steps.at(direction > 0 ? 0 : -1);
  if (step === undefined) return showStatus(`This run has no ${noun}s.`);
  revealStep(step);
  showStatus(`Step ${step}: ${noun} ${steps.indexOf(step) + 1} of ${steps.length}`);
}

/** Runs a command that needs more of the run than its first screen, once that has arrived. */
function whenLoaded(
  store: ReaderStore,
  isLoaded: (state: ReaderState) => boolean,
  run: () => void,
): void {
  const asked = store.getState();
  if (isLoaded(asked)) return run();
  // The status bar shows a failed request, with a way to try again.
  if (asked.problem) return;
  asked.showStatus('The rest of the run is loading.');
  const stop = store.subscribe((state) => {
    const isWanted = state.current === asked.current && !state.problem;
    if (isWanted && !isLoaded(state)) return;
    stop();
    if (isWanted) run();
  });
}

function jumpToError(store: ReaderStore, direction: 1 | -1): void {
  whenLoaded(
    store,
    ({ outline, run }) => outline.size === run.stepCount,
    () => jumpAmong(store, store.getState().errors, direction, 'error'),
  );
}

export function traceSelection(store: ReaderStore): void {
  const { selection, search, find, showStatus } = store.getState();
  if (!selection && search) return void find(search.query, 'value');
  if (!selection) return showStatus('Select an id, a number or a path in a step first.');
  const selected = document.getSelection()?.toString().trim();
  // What is on screen has no JSON escapes or Markdown marks, and so matches every spelling.
  void find(
    selected && selected.length < selection.quote.length ? selected : selection.quote,
    'value',
  );
  document.getSelection()?.removeAllRanges();
}

export async function copyStepLink(store: ReaderStore, step: number): Promise<void> {
  const { project, run, showStatus } = store.getState();
  const link = new URL(runLink(project, run.id, step), location.href).href;
  try {
    await navigator.clipboard.writeText(link);
    showStatus(`Copied the link to step ${step}.`);
  } catch {
    showStatus('The browser did not allow copying. Copy the link from the step’s number instead.');
  }
}

/** Changes how steps are drawn while keeping the current one in view. */
export function toggleRaw(store: ReaderStore): void {
  store.setState(({ raw, current }) => ({ raw: !raw, target: { step: current } }));
}

function toggleAll(store: ReaderStore): void {
  store.setState(({ openAll, current }) => ({
    openAll: openAll ? undefined : { all: true },
    opened: new Map(),
    target: { step: current },
  }));
}

function toggleStep(store: ReaderStore): void {
  const state = store.getState();
  const { run, current, setOpen, closeStep } = state;
  // The page may also hold the next run, out of sight.
  const folded = `[data-run="${run.id}"] [data-step="${current}"] .part-folded`;
  const hasMore = isBrief(state, current) || document.querySelector(folded) !== null;
  if (!hasMore && foldsTurns(state)) closeStep(current);
  else setOpen(current, 'all', hasMore);
}

function toggleAgent(store: ReaderStore): void {
  const state = store.getState();
  const { current, descendants, outline } = state;
  const parent = descendants.has(current) ? current : outline.get(current)?.parent;
  if (parent === undefined) state.showStatus('This step is in no sub-agent.');
  else state.toggleAgent(parent);
}

function zoom(store: ReaderStore): void {
  const { patterns, current, showStatus } = store.getState();
  const zoomed = patterns?.images.find(({ step }) => step >= current) ?? patterns?.images.at(-1);
  if (zoomed) store.setState({ zoomed });
  else showStatus('This run has no screenshots.');
}

function focusFind(): void {
  const field = document.getElementById(FIND_FIELD);
  field?.focus();
  if (field instanceof HTMLInputElement) field.select();
}

function dismiss(store: ReaderStore): void {
  const { panel, search, find, setFilter } = store.getState();
  if (panel && panel !== 'search') store.setState({ panel: null });
  else if (search) void find('', 'text');
  else setFilter({});
}

type Entry = [label: string, keys: string[], run: () => void, more?: Pick<Command, 'repeats'>];
const REPEATS = { repeats: true };

export function readingCommands(store: ReaderStore, marks: readonly Mark[]): Command[] {
  const now = store.getState;
  const marked = [...new Set(marks.map((mark) => mark.step))].sort((a, b) => a - b);
  const moveTo = (step: number | undefined): void => now().moveTo(step ?? now().current);
  const actor = (): string | undefined => now().outline.get(now().current)?.actor;
  const groups: Record<string, Entry[]> = {
    Move: [
      ['Next step', ['j'], () => moveStep(store, 1), REPEATS],
      ['Previous step', ['k'], () => moveStep(store, -1), REPEATS],
      ['Next turn', ['J'], () => moveTurn(store, 1), REPEATS],
      ['Previous turn', ['K'], () => moveTurn(store, -1), REPEATS],
      ['Go to a step by number', ['g'], () => useCommandDialog.setState({ open: 'palette' })],
      ['First step', ['Home'], () => moveTo(now().visible[0])],
      ['Last step', ['End', 'G'], () => moveTo(now().visible.at(-1))],
      ['Next error', ['e'], () => jumpToError(store, 1), REPEATS],
      ['Previous error', ['E'], () => jumpToError(store, -1), REPEATS],
      ['Next marked step', ['m'], () => jumpAmong(store, marked, 1, 'mark'), REPEATS],
      ['Previous marked step', ['M'], () => jumpAmong(store, marked, -1, 'mark'), REPEATS],
    ],
    Find: [
      ['Find in the run', ['/', 'Mod+f'], focusFind],
      ['Next match', ['n'], () => now().moveHit(1), REPEATS],
      ['Previous match', ['N'], () => now().moveHit(-1), REPEATS],
      ['Select the match', ['V'], () => selectFocus() || now().showStatus('Go to a match first.')],
      ['Where did this come from?', ['v'], () => traceSelection(store)],
      ['Loops', ['l'], () => now().togglePanel('loops')],
      ['Show only errors', [], () => now().setFilter({ errors: true })],
      ['Show only this step’s actor', [], () => now().setFilter({ actor: actor() })],
      ['Close the panel or clear the filter', ['Escape'], () => dismiss(store)],
    ],
    View: [
      ['Task, answer and reference', ['t'], () => now().togglePanel('task')],
      ['Read by turn or step by step', [','], () => toggleTurns(store)],
      ['Skim: one line a step', ['.'], () => now().togglePanel('skim')],
      ['Fold or unfold the step', ['o'], () => toggleStep(store)],
      ['Fold or unfold every step', ['O'], () => toggleAll(store)],
      ['Fold or unfold the sub-agent', ['h'], () => toggleAgent(store)],
      [
        'Fold or unfold the turn’s bookkeeping',
        ['H'],
        () => now().toggleBookkeeping(now().current),
      ],
      ['Raw view', ['r'], () => toggleRaw(store)],
      ['Filmstrip', ['i'], () => now().togglePanel('filmstrip')],
      [
        'Zoom the screenshot',
        ['z'],
        () =>
          whenLoaded(
            store,
            ({ patterns }) => !!patterns,
            () => zoom(store),
          ),
      ],
      ['Copy a link to the step', ['y'], () => void copyStepLink(store, now().current)],
    ],
  };
  return Object.entries(groups).flatMap(([group, entries]) =>
    entries.map(([label, keys, run, more]) => ({ label, keys, group, run, ...more })),
  );
}
