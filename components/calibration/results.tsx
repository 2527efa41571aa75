import type { ReactNode } from 'react';
import { Card } from '@/components/ui/page';
import { Badge, type Tone } from '@/components/ui/status';
import { numeric, Table, Td } from '@/components/ui/table';
import type { Calibration } from '@/lib/core/api/calibration';
import { formatPercent } from '@/lib/core/format';

type Result = Calibration['annotators'][number];

const STANDINGS: Record<Result['standing'], [string, Tone]> = {
  exempt: ['Not tested: can read labels', 'neutral'],
  no_training: ['No training due', 'neutral'],
  training: ['In training', 'accent'],
  finished: ['Finished', 'ok'],
  passed: ['Passed', 'ok'],
  not_passed: ['Under the pass mark', 'warn'],
};

export function scoreText({ answered, correct }: Result['checks']): string {
  return answered ? `${correct} of ${answered} (${formatPercent(correct / answered)})` : 'None yet';
}

export function Results({ annotators }: Pick<Calibration, 'annotators'>): ReactNode {
  return (
    <Card
      flush
      title="Results"
      description={
        annotators.length
          ? "An answer matches when it has the trusted verdict and steps, within the policy's tolerance."
          : 'Invite annotators under People, and their results will appear here.'
      }
    >
      {annotators.length > 0 && (
        <Table
          label="Results by annotator"
          columns={[
            'Annotator',
            'Standing',
            numeric('Training done'),
            numeric('Training matched'),
            numeric('Checks matched'),
          ]}
        >
          {annotators.map(({ id, name, standing, training, checks }) => (
            <tr key={id}>
              <Td className="font-medium wrap-anywhere">{name}</Td>
              <Td>
                <Badge tone={STANDINGS[standing][1]}>{STANDINGS[standing][0]}</Badge>
              </Td>
              <Td numeric>
                {standing !== 'exempt' && `${training.answered} of ${training.total}`}
              </Td>
              <Td numeric>{scoreText(training)}</Td>
              <Td numeric>{scoreText(checks)}</Td>
            </tr>
          ))}
        </Table>
      )}
    </Card>
  );
}
