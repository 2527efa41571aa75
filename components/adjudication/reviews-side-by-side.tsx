import type { ReactNode } from 'react';
import { useEditor } from '@/components/answer/editor';
import type { RulingDetails } from '@/components/answer/history';
import { Section } from '@/components/answer/form-parts';
import { useCommandGroup } from '@/components/trace/commands';
import { useReader } from '@/components/trace/store/state';
import { Button, Kbd } from '@/components/ui/button';
import { Choice } from '@/components/ui/choice';
import type { ShownReview } from '@/lib/core/api/labels';
import { adoptReview, mergeFindings, ownFields } from '@/lib/core/labels/adopt-review';
import { clearVerdict, withRewrite } from '@/lib/core/labels/edit-draft';
import type { OpenDispute } from './open-dispute';
import { ReviewCards } from './review-cards';

const keysFor = ({ letter }: ShownReview): string[] =>
  'AB'.includes(letter) ? [letter.toLowerCase()] : [];

/** The disputed reviews, with buttons that copy an answer or its findings into the ruling. */
export function ReviewsSideBySide({ opened }: { opened: OpenDispute }): ReactNode {
  const { labels } = opened.dispute;
  const { draft, details, edit, setDetails } = useEditor();
  const showStatus = useReader((state) => state.showStatus);
  const revealStep = useReader((state) => state.revealStep);
  const upheld = details.compoundUpheld;
  const compound = labels.reasons.includes('compound')
    ? labels.reviews.find(({ answer }) => answer.verdict === 'compound')
    : undefined;

  const adopt = (review: ShownReview, flag?: Partial<RulingDetails>): void => {
    edit((now) => adoptReview(now, review, labels.reviews), flag);
    const [step] = review.answer.steps;
    if (step) revealStep(step);
    if (ownFields(draft, labels.reviews).length) {
      showStatus(
        `Adopted ${review.letter}, and kept what you wrote. To use that review's text for a field, clear the field and adopt it again.`,
      );
    }
  };
  const merge = (): void => edit((now) => mergeFindings(now, labels.reviews));
  const decideFlag = (compoundUpheld: boolean): void => {
    const isCompound = opened.editor.getState().draft.verdict === 'compound';
    if (compound && compoundUpheld && !isCompound) adopt(compound, { compoundUpheld });
    else if (!compoundUpheld && isCompound) edit(clearVerdict, { compoundUpheld });
    else setDetails({ compoundUpheld });
  };
  const flagCommands = [
    { id: 'uphold', label: 'Uphold the compound flag', keys: ['U'], run: () => decideFlag(true) },
    { id: 'reject', label: 'Reject the compound flag', keys: ['X'], run: () => decideFlag(false) },
  ];
  useCommandGroup('Ruling', [
    ...labels.reviews.map((review) => ({
      id: `adopt ${review.letter}`,
      label: `Adopt review ${review.letter}`,
      keys: keysFor(review),
      run: () => adopt(review),
    })),
    { id: 'merge', label: "Merge the reviews' findings", keys: ['F'], run: merge },
    ...(compound ? flagCommands : []),
  ]);

  return (
    <>
      <div className="grid grid-cols-2 gap-2">
        <ReviewCards
          labels={labels}
          beside={(review) => (
            <Button size="sm" aria-label={`Adopt ${review.letter}`} onClick={() => adopt(review)}>
              Adopt {keysFor(review).length > 0 && <Kbd>{review.letter}</Kbd>}
            </Button>
          )}
          under={({ answer: { correction } }) =>
            correction && (
              <Button
                size="sm"
                variant="ghost"
                className="mt-auto"
                disabled={!draft.steps.includes(correction.step)}
                onClick={() => edit((now) => withRewrite(now, correction))}
              >
                Use its correction of step {correction.step}
              </Button>
            )
          }
        />
      </div>
      {labels.reviews.some(({ answer }) => answer.findings.length) && (
        <Button size="sm" variant="ghost" onClick={merge}>
          Merge the findings of all reviews <Kbd>Shift F</Kbd>
        </Button>
      )}
      {compound && (
        <Section title="Compound flag">
          <Choice
            label="Compound flag"
            value={upheld}
            onChange={decideFlag}
            options={[
              { value: true, label: 'Uphold', shortcut: 'Shift U' },
              { value: false, label: 'Reject', shortcut: 'Shift X' },
            ]}
          />
        </Section>
      )}
    </>
  );
}
