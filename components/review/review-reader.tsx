import { useMemo, type ReactNode } from 'react';
import type { Answer } from '@/lib/core/labels/answer';
import { drawAnswer } from '../answer/annotate';
import { EditingReader } from '../answer/editing-reader';
import type { OpenReview } from './open-review';

/** The run under review, with the annotator's answer and whichever others they may see. */
export function ReviewReader({
  review: { assignment, target, editor },
  side,
  trusted,
}: {
  review: OpenReview;
  side?: ReactNode;
  /** A training run's trusted label, once it has been answered. */
  trusted?: Answer;
}): ReactNode {
  const { ruling, suggestion } = assignment;
  const others = useMemo(
    () => [
      ...(suggestion ? [drawAnswer(suggestion, 'Model', 'accent')] : []),
      ...(trusted ? [drawAnswer(trusted, 'Trusted', 'ok')] : []),
      ...(ruling ? [drawAnswer(ruling.answer, 'Ruling', 'ok')] : []),
    ],
    [suggestion, trusted, ruling],
  );
  return (
    <EditingReader
      project={target.project}
      view={assignment.view}
      editor={editor}
      side={side}
      readOnly={assignment.mode === 'locked' || trusted !== undefined}
      others={others}
    />
  );
}
