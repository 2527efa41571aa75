import type { RunView } from '@/lib/core/api/steps';
import {
  ancestors,
  indexFrom,
  passesFilter,
  visibleSteps,
  type StepFilter,
} from '@/lib/core/reading/visible-steps';
import type { Slice, ViewSlice } from './state';

export function viewSlice({ run, start }: RunView): Slice<ViewSlice> {
  return (set, get) => {
    function show(filter: StepFilter, foldedAgents: ReadonlySet<number>): void {
      const visible = visibleSteps(run.stepCount, get().outline, filter, foldedAgents);
      set({ filter, foldedAgents, visible });
    }

    return {
      current: start,
      target: { step: start },
      visible: visibleSteps(run.stepCount, new Map(), {}, new Set()),
      filter: {},
      foldedAgents: new Set(),
      opened: new Map(),
      openAll: undefined,
      raw: false,
      panel: null,
      zoomed: null,
      selection: null,
      status: null,

      revealStep(wanted, focus) {
        if (run.stepCount === 0 || !Number.isInteger(wanted)) return;
        const step = Math.max(1, Math.min(run.stepCount, wanted));
        const { visible, outline, filter, foldedAgents, setOpen, loadBodies } = get();
        if (visible[indexFrom(visible, step)] !== step) {
          const around = ancestors(outline, step);
          show(
            passesFilter(outline.get(step), filter) ? filter : {},
            new Set([...foldedAgents].filter((parent) => !around.includes(parent))),
          );
        }
        if (focus) setOpen(step, focus.part ?? 'all', true);
        loadBodies([step]);
        set({ current: step, target: { step, focus } });
      },

      setFilter(filter) {
        show(filter, get().foldedAgents);
        const { visible, current, revealStep } = get();
        const nearest = visible[indexFrom(visible, current)] ?? visible.at(-1);
        if (nearest) revealStep(nearest);
      },

      toggleAgent(step) {
        const folded = new Set(get().foldedAgents);
        if (!folded.delete(step)) folded.add(step);
        show(get().filter, folded);
        get().revealStep(step);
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
    };
  };
}
