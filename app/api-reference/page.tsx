import type { ReactNode } from 'react';
import { ApiReference } from '@/components/api/api-reference';
import { describeEndpoint } from '@/lib/core/openapi';
import { ALL_OPERATIONS } from '@/lib/server/serve/all-operations';

export const metadata = { title: 'API reference' };

export default function ApiReferencePage(): ReactNode {
  return (
    <ApiReference endpoints={ALL_OPERATIONS.map(({ contract }) => describeEndpoint(contract))} />
  );
}
