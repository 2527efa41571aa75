import type { ReactNode } from 'react';
import { indexFrom } from '@/lib/core/reading/visible-steps';
import { toneColour, type Arc } from '../annotations';

export const ARC_GUTTER = 24;
const LANES = 4;

/** Each kind has its own dashes, so that colour is not the only way to tell them apart. */
const LOOKS = {
  spread: { tone: 'warn', dashes: '4 3', verb: 'spread to' },
  impact: { tone: 'danger', dashes: undefined, verb: 'had its impact at' },
  recovery: { tone: 'ok', dashes: '1 3', verb: 'was recovered from at' },
} as const;

interface ArcsProps {
  arcs: readonly Arc[];
  visible: number[];
  rowHeight: number;
}

export function Arcs({ arcs, visible, rowHeight }: ArcsProps): ReactNode {
  const middle = (step: number): number => (indexFrom(visible, step) + 0.5) * rowHeight;
  const span = (arc: Arc): number => Math.abs(arc.to - arc.from);
  // Short arcs run inside long ones.
  const drawn = arcs
    .filter((arc) => [arc.from, arc.to].every((step) => visible[indexFrom(visible, step)] === step))
    .sort((a, b) => span(a) - span(b));
  return (
    <svg
      aria-hidden
      width={ARC_GUTTER}
      height={1}
      className="absolute top-0 left-0 overflow-visible"
    >
      {drawn.map((arc, index) => {
        const { tone, dashes, verb } = LOOKS[arc.kind];
        const [from, to, edge] = [middle(arc.from), middle(arc.to), ARC_GUTTER - 1];
        const lane = edge - 8 - 4 * (index % LANES);
        const bend = (Math.sign(to - from) * rowHeight) / 3;
        return (
          <g
            key={index}
            data-arc={arc.kind}
            fill="none"
            stroke={toneColour(tone)}
            strokeWidth={1.5}
            strokeLinecap="round"
          >
            <title>{`The error at step ${arc.from} ${verb} step ${arc.to}`}</title>
            <path
              strokeDasharray={dashes}
              d={`M${edge} ${from}Q${lane} ${from} ${lane} ${from + bend}V${to - bend}Q${lane} ${to} ${edge} ${to}`}
            />
            <path d={`M${edge - 4} ${to - 4}l4 4l-4 3`} />
          </g>
        );
      })}
    </svg>
  );
}
