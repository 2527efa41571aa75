// Which steps the list and the outline hold. They follow from the rest of the state, whoever sets it.
import { shallow } from 'zustand/shallow';
import {
  isFiltering,
  turnLeads,
  turnsByStep,
  visibleSteps,
  withoutBookkeeping,
} from '@/lib/core/reading/visible-steps';
import type { ReaderState, ReaderStore, ShownSteps } from './state';

type Inputs = Omit<ReaderState, keyof ShownSteps>;

/** Raw view and unfolding everything both ask for whole steps. */
export function foldsTurns({ byTurn, raw, openAll }: Inputs): boolean {
  return byTurn && !raw && !openAll;
}

/** The step is drawn in a line or two, as part of its turn. */
export function isBrief(state: Inputs, step: number): boolean {
  return foldsTurns(state) && !state.opened.has(step);
}

export function shownSteps(state: Inputs, before?: ReaderState): ShownSteps {
  const { run, outline, filter, foldedAgents, annotated, search, opened, current } = state;
  const turns = before?.outline === outline ? before.turns : turnsByStep(outline);
  const passing = visibleSteps(run.stepCount, outline, filter, foldedAgents);
  if (!state.byTurn || isFiltering(filter)) {
    return { turns, passing: passing.length, visible: passing, outlined: passing };
  }
  const noted = new Set([...annotated, ...(search?.result?.steps ?? [])]);
  const kept = new Set([...noted, ...opened.keys(), ...state.unfoldedNotes, current]);
  const visible = foldsTurns(state) ? withoutBookkeeping(passing, turns, kept) : passing;
  return { turns, passing: passing.length, visible, outlined: turnLeads(passing, turns, noted) };
}

function inputs(state: ReaderState): unknown[] {
  const { outline, filter, foldedAgents, annotated, search, opened, unfoldedNotes, current } =
    state;
  const currentNote = outline.get(current)?.bookkeeping && current;
  const byTurn = [foldsTurns(state), annotated, search?.result, opened, unfoldedNotes, currentNote];
  return [outline, filter, foldedAgents, ...(state.byTurn ? byTurn : [])];
}

export function keepShownSteps(store: ReaderStore): void {
  store.subscribe((state, before) => {
    if (shallow(inputs(state), inputs(before))) return;
    const next = shownSteps(state, before);
    // A list that is the same keeps its identity, so that it is not laid out again.
    const same = (was: number[], is: number[]): number[] =>
      was.length === is.length && was.every((step, index) => step === is[index]) ? was : is;
    store.setState({
      ...next,
      visible: same(state.visible, next.visible),
      outlined: same(state.outlined, next.outlined),
    });
  });
}
