import clsx from 'clsx';
import { ChevronDown, ChevronUp } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { useEditor } from '@/components/answer/editor';
import { useCommandGroup } from '@/components/trace/commands';
import { useReader } from '@/components/trace/store/state';
import { Button, Kbd } from '@/components/ui/button';
import type { ShownReview } from '@/lib/core/api/labels';
import { adoptReview, mergeFindings, ownFields } from '@/lib/core/labels/adopt-review';
import { withRewrite } from '@/lib/core/labels/edit-draft';
import type { OpenDispute } from './open-dispute';
import { ReviewCards } from './review-cards';

const keysFor = ({ letter }: ShownReview): string[] =>
  'AB'.includes(letter) ? [letter.toLowerCase()] : [];

/** Long reviews scroll here until they are opened, so that the ruling's own fields stay in view. */
function CardFrame({ children }: { children: ReactNode }): ReactNode {
  const cards = useRef<HTMLDivElement>(null);
  const [isCut, setCut] = useState(false);
  const [whole, setWhole] = useState(false);
  useEffect(() => {
    const [grid, frame] = [cards.current, cards.current?.parentElement];
    if (!grid || !frame) return;
    const observer = new ResizeObserver(() => setCut(grid.offsetHeight > frame.offsetHeight));
    observer.observe(grid);
    observer.observe(frame);
    return () => observer.disconnect();
  }, []);
  return (
    <div className="relative shrink-0">
      <div className={clsx(!whole && 'max-h-[26vh] overflow-y-auto', isCut && 'part-fading pb-5')}>
        <div ref={cards} className="grid grid-cols-2 gap-2">
          {children}
        </div>
      </div>
      {(isCut || whole) && (
        <div
          className={clsx(
            'pointer-events-none flex justify-center',
            whole ? 'mt-1' : 'absolute inset-x-0 -bottom-1',
          )}
        >
          <Button size="sm" className="pointer-events-auto h-6!" onClick={() => setWhole(!whole)}>
            {whole ? <ChevronUp /> : <ChevronDown />}
            {whole ? 'Shorten' : 'Read in full'}
          </Button>
        </div>
      )}
    </div>
  );
}

/** The disputed reviews, with buttons that copy an answer or its findings into the ruling. */
export function ReviewsSideBySide({ opened }: { opened: OpenDispute }): ReactNode {
  const { labels } = opened.dispute;
  const { draft, edit } = useEditor();
  const showStatus = useReader((state) => state.showStatus);
  const revealStep = useReader((state) => state.revealStep);

  const adopt = (review: ShownReview): void => {
    edit((now) => adoptReview(now, review, labels.reviews));
    const [step] = review.answer.steps;
    if (step) revealStep(step);
    if (ownFields(draft, labels.reviews).length) {
      showStatus(
        `Adopted ${review.letter}, and kept what you wrote. To use that review's text for a field, clear the field and adopt it again.`,
      );
    }
  };
  const merge = (): void => edit((now) => mergeFindings(now, labels.reviews));
  const compound = labels.reviews.find(({ answer }) => answer.verdict === 'compound');
  useCommandGroup('Ruling', [
    ...labels.reviews.map((review) => ({
      id: `adopt ${review.letter}`,
      label: `Adopt review ${review.letter}`,
      keys: keysFor(review),
      run: () => adopt(review),
    })),
    {
      id: 'uphold',
      label: 'Uphold the compound review',
      keys: ['U'],
      run: () => compound && adopt(compound),
      disabled: !compound,
    },
    { id: 'merge', label: "Merge the reviews' findings", keys: ['F'], run: merge },
  ]);

  return (
    <>
      <CardFrame>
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
      </CardFrame>
      {labels.reviews.some(({ answer }) => answer.findings.length) && (
        <Button size="sm" variant="ghost" className="-my-1.5 shrink-0" onClick={merge}>
          Merge the findings of all reviews <Kbd>Shift F</Kbd>
        </Button>
      )}
      {labels.reasons.includes('compound') && (
        <p className="text-xs text-muted">
          <Kbd>Shift U</Kbd> upholds the compound review. Any other verdict rejects it.
        </p>
      )}
    </>
  );
}
