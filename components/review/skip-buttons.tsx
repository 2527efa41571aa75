import { Ellipsis } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { ActionDialog } from '@/components/api/actions';
import { useCommandGroup } from '@/components/trace/commands';
import { Button } from '@/components/ui/button';
import { Choice } from '@/components/ui/choice';
import { Field, Textarea } from '@/components/ui/form';
import {
  SKIP_NOTE_LIMIT,
  SKIP_REASON_NAMES,
  skipReasonSchema,
  type WhySkipped,
} from '@/lib/core/protocol/skip-reasons';

const REASONS = skipReasonSchema.options.map((value) => ({
  value,
  label: SKIP_REASON_NAMES[value],
}));

interface Props {
  busy: boolean;
  onSkip(): void;
  /** The dialog stays open, and shows the error, if this fails. */
  onSkipBecause(why: WhySkipped): Promise<void>;
}

/** Skip, which asks nothing, and beside it the way to say why. */
export function SkipButtons({ busy, onSkip, onSkipBecause }: Props): ReactNode {
  const [asking, setAsking] = useState(false);
  // Kept here, so that closing the dialog to look at the run loses nothing.
  const [why, setWhy] = useState<WhySkipped>({});
  const label = 'Skip with a reason';
  const ask = (): void => setAsking(true);
  useCommandGroup('Review', [{ label, keys: [], run: ask }]);
  return (
    <div className="flex">
      <Button className="rounded-r-none" disabled={busy} onClick={onSkip}>
        Skip
      </Button>
      <Button
        className="-ml-px rounded-l-none px-1.5!"
        aria-label="Say why you are putting this run back"
        title={label}
        disabled={busy}
        onClick={ask}
      >
        <Ellipsis className="size-4" />
      </Button>
      {asking && (
        <ActionDialog
          title="Why are you skipping this run?"
          description="A lead can read your reason. The run goes to someone else, and your draft is kept."
          verb="Skip the run"
          refresh={false}
          onClose={() => setAsking(false)}
          run={() => onSkipBecause(why)}
        >
          <Choice
            label="Reason"
            className="grid"
            options={REASONS}
            value={why.reason}
            onChange={(reason) => setWhy({ ...why, reason })}
          />
          <Field label="Note (optional)" hint="A note is kept as blind as a review.">
            <Textarea
              maxLength={SKIP_NOTE_LIMIT}
              value={why.note ?? ''}
              onValue={(value) => setWhy({ ...why, note: value })}
            />
          </Field>
        </ActionDialog>
      )}
    </div>
  );
}
