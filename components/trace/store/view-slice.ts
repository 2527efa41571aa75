import type { RunView } from '@/lib/core/api/steps';
import { ancestors, indexFrom, isFiltering, passesFilter } from '@/lib/core/reading/visible-steps';
import type { OpenParts } from '../parts/step-parts';
import { isBrief } from './shown-steps';
import type { Slice, ViewSlice } from './state';

/** The whole step, with its long parts folded as usual. */
const IN_FULL: OpenParts = { all: undefined };

export function viewSlice({ run, start }: RunView, byTurn: boolean): Slice<ViewSlice> {
  return (set, get) => ({
    current: start,
    target: { step: start },
    byTurn,
    annotated: [],
    unfoldedNotes: [],
    filter: {},
    foldedAgents: new Set(),
    opened: new Map(byTurn && start > 1 ? [[start, IN_FULL]] : []),
    openAll: undefined,
    raw: false,
    panel: null,
    zoomed: null,
    selection: null,
    status: null,

    moveTo(wanted) {
      if (run.stepCount === 0 || !Number.isInteger(wanted)) return;
      const step = Math.max(1, Math.min(run.stepCount, wanted));
      const { outline, filter, foldedAgents, loadBodies } = get();
      const around = ancestors(outline, step).filter((parent) => foldedAgents.has(parent));
      const passes = passesFilter(outline.get(step), filter);
      if (!passes) set({ filter: {} });
      // A filter looks inside folded sub-agents, so they can stay folded while it holds.
      if (around.length > 0 && !isFiltering(get().filter)) {
        set({ foldedAgents: new Set([...foldedAgents].filter((one) => !around.includes(one))) });
      }
      loadBodies([step]);
      set({ current: step, target: { step } });
    },

    revealStep(wanted, focus) {
      if (run.stepCount === 0 || !Number.isInteger(wanted)) return;
      get().moveTo(wanted);
      const { current: step, opened, setOpen } = get();
      if (focus) {
        setOpen(step, focus.part ?? 'all', true);
        set({ target: { step, focus } });
      } else if (isBrief(get(), step)) set({ opened: new Map(opened).set(step, IN_FULL) });
    },

    closeStep(step) {
      const opened = new Map(get().opened);
      opened.delete(step);
      set({ opened, current: step, target: { step } });
    },

    setByTurn(byTurn) {
      if (byTurn === get().byTurn) return;
      const target = { step: get().current };
      set({ byTurn, target, opened: new Map(), openAll: undefined, unfoldedNotes: [] });
    },

    toggleBookkeeping(step) {
      const { turns, unfoldedNotes, opened, moveTo, showStatus } = get();
      const { bookkeeping = [], lead = step } = turns.get(step) ?? {};
      if (bookkeeping.length === 0) return showStatus('This turn has no bookkeeping.');
      const others = unfoldedNotes.filter((note) => !bookkeeping.includes(note));
      if (others.length === unfoldedNotes.length) {
        set({ unfoldedNotes: [...others, ...bookkeeping] });
        return moveTo(step);
      }
      const stillOpen = [...opened].filter(([one]) => !bookkeeping.includes(one));
      set({ unfoldedNotes: others, opened: new Map(stillOpen) });
      moveTo(bookkeeping.includes(step) ? lead : step);
    },

    setFilter(filter) {
      set({ filter });
      const { visible, current, moveTo } = get();
      const nearest = visible[indexFrom(visible, current)] ?? visible.at(-1);
      if (nearest) moveTo(nearest);
    },

    toggleAgent(step) {
      const foldedAgents = new Set(get().foldedAgents);
      if (!foldedAgents.delete(step)) foldedAgents.add(step);
      set({ foldedAgents });
      get().moveTo(step);
    },

    setOpen(step, part, open) {
      const { opened, openAll } = get();
      const others = part === 'all' ? undefined : (opened.get(step) ?? openAll);
      set({ opened: new Map(opened).set(step, { all: undefined, ...others, [part]: open }) });
      // Folding from the foot of a long output would otherwise leave the step out of view.
      if (!open) set({ current: step, target: { step } });
    },

    togglePanel: (panel) => set({ panel: get().panel === panel ? null : panel }),
    showStatus: (text) => set({ status: { text } }),
  });
}
