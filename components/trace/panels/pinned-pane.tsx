import { PinOff } from 'lucide-react';
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import { create } from 'zustand';
import { useLoad } from '@/components/api/use-api';
import { TextButton } from '@/components/ui/button';
import { Notice } from '@/components/ui/status';
import { taskGist } from '@/lib/core/reading/task-gist';
import { promptRole } from '@/lib/core/trace/text';
import { useCommandGroup } from '../commands';
import type { StepHost } from '../parts/step-host';
import { StepParts, type OpenParts } from '../parts/step-parts';
import { ActorName } from '../step-heading';
import { useReader, useReaderStore, type ReaderState } from '../store/state';
import { ToolButton } from '../tool-button';
import { LongText } from './task-panel';

type Pin = 'task' | 'policy' | { run: string; step: number };

/** Apart from the reader's store, so that the task or the policy stays pinned from run to run. */
const usePinStore = create<{ pin: Pin | null }>(() => ({ pin: null }));

export function setPin(pin: Pin | null): void {
  usePinStore.setState({ pin });
}

/** What is pinned in this run: the task, the policy, a step's number or nothing. */
export function usePinned(): 'task' | 'policy' | number | null {
  const run = useReader((state) => state.run.id);
  return usePinStore(({ pin }) => {
    if (pin === null || typeof pin === 'string') return pin;
    return pin.run === run ? pin.step : null;
  });
}

/** The first system prompt: a step of its own, or a part of the step that records a model's call. */
function policyStep({ outline, bodies }: ReaderState): number | undefined {
  for (const { number, role } of outline.values()) {
    const parts = bodies.get(number)?.parts ?? [];
    if (role === 'system' || parts.some((part) => promptRole(part) === 'system')) return number;
  }
  return undefined;
}

function PinnedTask(): ReactNode {
  const { run, requests } = useReaderStore().getState();
  const { data: context, error } = useLoad([run.id], requests.context);
  const [whole, setWhole] = useState(false);
  const task = (context ?? run).task.trim();
  const gist = taskGist(task);
  return (
    <>
      <LongText text={(whole ? task : gist) || 'The source gives no task text.'} />
      {gist !== task && (
        <TextButton className="mt-2 text-xs" onClick={() => setWhole(!whole)}>
          {whole ? 'Hide' : 'Show'} the instructions around it
        </TextButton>
      )}
      <Notice tone="danger">{error}</Notice>
    </>
  );
}

function PinnedStep({ step, unfolded }: { step: number; unfolded?: boolean }): ReactNode {
  const { host: shared, loadBodies, revealStep } = useReaderStore().getState();
  const body = useReader((state) => state.bodies.get(step));
  const notes = useReader((state) => state.notes.get(step));
  const colour = useReader((state) => state.colours.get(body?.actor ?? ''));
  const [open, setOpen] = useState<OpenParts>({ all: unfolded });
  const host = useMemo<StepHost>(
    () => ({ ...shared, setOpen: (_, part, to) => setOpen((last) => ({ ...last, [part]: to })) }),
    [shared],
  );
  useEffect(() => loadBodies([step]), [loadBodies, step]);
  if (!body) return <p className="text-muted">Loading…</p>;
  return (
    <>
      <div className="mb-1.5 flex items-center justify-between gap-2 text-xs">
        <ActorName name={body.actor} colour={colour} />
        <TextButton className="shrink-0" onClick={() => revealStep(step)}>
          Go to step {step}
        </TextButton>
      </div>
      <StepParts step={body} host={host} notes={notes} open={open} />
    </>
  );
}

function PinnedPolicy(): ReactNode {
  const loadBodies = useReader((state) => state.loadBodies);
  const step = useReader(policyStep);
  const isKnown = useReader(
    ({ run, outline, bodies }) =>
      outline.size === run.stepCount && (bodies.has(1) || !outline.size),
  );
  useEffect(() => loadBodies([1]), [loadBodies]);
  if (step) return <PinnedStep key={step} step={step} unfolded />;
  return (
    <p className="text-muted">{isKnown ? 'This run records no system prompt.' : 'Loading…'}</p>
  );
}

function Choice({ name, pin, chosen }: { name: string; pin: Pin; chosen: boolean }): ReactNode {
  return (
    <ToolButton
      label={`Pin ${name.toLowerCase()}`}
      aria-pressed={chosen}
      onClick={() => setPin(pin)}
    >
      {name}
    </ToolButton>
  );
}

function StepChoices({ pinned }: { pinned: number | undefined }): ReactNode {
  const run = useReader((state) => state.run.id);
  const current = useReader((state) => state.current);
  return [...new Set([pinned ?? current, current])].map((step) => (
    <Choice key={step} name={`Step ${step}`} pin={{ run, step }} chosen={step === pinned} />
  ));
}

/** Keeps the task, the policy or a step in view while the steps are read against it. */
export function PinnedPane(): ReactNode {
  const store = useReaderStore();
  const pinned = usePinned();
  const toggle = (pin: 'task' | 'policy') => () => setPin(pinned === pin ? null : pin);
  const toggleStep = (): void => {
    const { run, current } = store.getState();
    setPin(pinned === current ? null : { run: run.id, step: current });
  };
  useCommandGroup('View', [
    { label: 'Pin or unpin the task', keys: ['T'], run: toggle('task') },
    { label: 'Pin or unpin the policy', keys: [], run: toggle('policy') },
    { label: 'Pin or unpin the step', keys: ['P'], run: toggleStep },
  ]);
  if (pinned === null) return null;
  const step = typeof pinned === 'number' ? pinned : undefined;
  return (
    <section
      aria-label="Pinned"
      className="flex w-72 min-w-full flex-col border-r border-t-line-strong bg-surface lg:max-h-[55vh] lg:border-t"
    >
      <div className="flex h-9 shrink-0 items-center border-b bg-canvas px-1.5">
        <div className="flex min-w-0 flex-1">
          <Choice name="Task" pin="task" chosen={pinned === 'task'} />
          <Choice name="Policy" pin="policy" chosen={pinned === 'policy'} />
          <StepChoices pinned={step} />
        </div>
        <ToolButton label="Unpin" onClick={() => setPin(null)}>
          <PinOff />
        </ToolButton>
      </div>
      <div
        key={pinned}
        role="group"
        aria-label="Pinned text"
        tabIndex={0}
        className="min-h-0 flex-auto overflow-y-auto p-3 text-[13px] -outline-offset-2"
      >
        {pinned === 'task' && <PinnedTask />}
        {pinned === 'policy' && <PinnedPolicy />}
        {step && <PinnedStep step={step} />}
      </div>
    </section>
  );
}
