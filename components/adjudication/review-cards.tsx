import type { ReactNode } from 'react';
import { drawAnswer, type Drawing } from '@/components/answer/annotate';
import { AnswerCard, Rationale } from '@/components/answer/answer-summary';
import { Badge, type Tone } from '@/components/ui/status';
import type { RunLabels, ShownReview, ShownRuling } from '@/lib/core/api/labels';

const TONES: Tone[] = ['accent', 'warn', 'ok'];
const KIND_NAMES: Record<ShownReview['kind'], string | null> = {
  standard: null,
  extra: 'Extra review',
  calibration: 'Calibration',
  late: 'Late, not counted',
  trusted: 'For calibration',
  findings: null,
};

const toneAt = (index: number): Tone => TONES[index] ?? 'neutral';

export function drawReviews(reviews: ShownReview[]): Drawing[] {
  return reviews.map((review, index) => drawAnswer(review.answer, review.letter, toneAt(index)));
}

interface ReviewCardsProps {
  labels: RunLabels;
  beside?: (review: ShownReview) => ReactNode;
  under?: (review: ShownReview) => ReactNode;
}

/** One card a review, in the colour of its marks. */
export function ReviewCards({ labels, beside, under }: ReviewCardsProps): ReactNode {
  return labels.reviews.map((review, index) => (
    <AnswerCard
      key={review.letter}
      answer={review.answer}
      taxonomies={labels.taxonomies}
      title={
        <>
          <Badge tone={toneAt(index)}>Review {review.letter}</Badge>
          {[review.by, KIND_NAMES[review.kind], review.assisted && 'Assisted']
            .filter(Boolean)
            .join(' · ')}
        </>
      }
      action={beside?.(review)}
    >
      {under?.(review)}
    </AnswerCard>
  ));
}

const RULING_NAMES: Record<ShownRuling['status'], string> = {
  proposed: 'Proposed ruling',
  standing: 'Ruling',
  superseded: 'Earlier ruling',
};

export function RulingCards({
  labels,
  under,
}: {
  labels: RunLabels;
  under?: (ruling: ShownRuling) => ReactNode;
}): ReactNode {
  return labels.rulings.map((ruling) => (
    <AnswerCard
      key={ruling.id}
      answer={ruling.answer}
      taxonomies={labels.taxonomies}
      title={[
        RULING_NAMES[ruling.status],
        ruling.consensus && 'by consensus',
        ruling.unconfirmed && 'by a reviewer, unconfirmed',
      ]
        .filter(Boolean)
        .join(', ')}
    >
      <Rationale ruling={ruling} />
      {under?.(ruling)}
    </AnswerCard>
  ));
}
