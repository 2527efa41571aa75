import type { ReactNode } from 'react';
import { ChartCard } from '@/components/charts/chart-card';
import { EmptyState } from '@/components/ui/page';
import type { Confusion } from '@/lib/core/agreement/plots';
import { plural } from '@/lib/core/format';
import type { PairsHref } from './pair-list';

export function ClassMatrix({
  confusion: { classes, counts },
  pairsHref,
}: {
  confusion: Confusion;
  pairsHref: PairsHref;
}): ReactNode {
  if (classes.length === 0) {
    return (
      <EmptyState
        title="No classes to compare"
        description="Classes are compared where both reviews name one, in one taxonomy or through its mapping. No pair here does."
      />
    );
  }
  const grid = classes.map((a, row) =>
    classes.map((b, column) => {
      const count = counts[row]?.[column] ?? 0;
      const href = count ? pairsHref({ aspect: 'class', a: a.key, b: b.key }) : undefined;
      return {
        row,
        column,
        count,
        href,
        title: `A: ${a.name}, B: ${b.name} (${plural(count, 'pair')})`,
      };
    }),
  );
  const names = classes.map(({ name }) => name);
  const pairs = counts.flat().reduce((sum, count) => sum + count, 0);
  return (
    <ChartCard
      title="Confusion matrix of classes"
      description={`${plural(pairs, 'pair')} in which both name a class. Outlined cells agree. A high count elsewhere shows two classes that reviewers confuse, which the guideline could explain better.`}
      spec={{ kind: 'matrix', x: "B's class", y: "A's class", names, data: grid.flat() }}
      table={{
        columns: ["A's class", ...names.map((name) => `B: ${name}`)],
        rows: names.map((text, row) => [{ text }, ...(grid[row] ?? [])]),
      }}
    />
  );
}
