import { seededRandom } from '@/lib/core/random';
import type { Run } from '@/lib/core/trace/run';
import type { Step } from '@/lib/core/trace/step';

const SYLLABLES = 'ba de fi go hu ka le mi no pu ra se ti vo wu ya ze lo'.split(' ');

/**
 * Synthetic runs, two trials a task and one in four successful. In a failed run one agent step
 * guesses a figure, and that step is decisive. Errors fall at random in both kinds.
 */
export function plantedRuns(size: { runs: number; steps: number; words?: number }): Run[] {
  const random = seededRandom('planted runs');
  const below = (limit: number) => Math.floor(random() * limit);
  // Skewed, so that some words are common and most are rare.
  const syllable = () => SYLLABLES[Math.floor(random() ** 2 * SYLLABLES.length)];
  const sentence = () =>
    Array.from({ length: size.words ?? 8 }, () => `${syllable()}${syllable()}${syllable()}`).join(
      ' ',
    );

  return Array.from({ length: size.runs }, (_, index) => {
    const decisive = index % 4 === 3 ? null : 2 + 2 * below(Math.floor(size.steps / 2));
    const steps = Array.from({ length: size.steps }, (_, at): Step => {
      const role = at === 0 ? 'user' : at % 2 ? 'agent' : 'tool';
      const guess = at + 1 === decisive ? ` I will assume it is ${below(9000)}.` : '';
      const error = role === 'tool' && random() < 0.05;
      const parts = [{ type: 'text' as const, text: sentence() + guess }];
      return { number: at + 1, sourceRef: String(at), actor: role, role, error, parts };
    });
    const label = { origin: 'synthetic' as const, source: 'Planted', findings: [] };
    return {
      id: index.toString(16).padStart(32, '0'),
      sourceId: `run-${index}`,
      task: sentence(),
      taskId: `task-${Math.floor(index / 2)}`,
      trial: String(index % 2),
      outcome: decisive ? 'failed' : 'succeeded',
      source: { name: 'Planted' },
      steps,
      labels: decisive ? [{ ...label, verdict: 'decisive', steps: [decisive] }] : [],
    };
  });
}
