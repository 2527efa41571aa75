import { QueryClient, useQuery, type UseQueryOptions } from '@tanstack/react-query';
import { useState } from 'react';
import type { InputOf, OutputOf, Route } from '@/lib/core/api/routes';
import { errorMessage } from '@/lib/core/errors';
import { api } from './client';

interface Options<T> extends Pick<
  UseQueryOptions<T>,
  'enabled' | 'refetchInterval' | 'refetchIntervalInBackground'
> {
  /** Waits this long before asking, so that typing does not send a request for every key. */
  delayMs?: number;
}

interface Loaded<T> {
  /** The reply for the present input. It is undefined until that has arrived. */
  data?: T;
  /** The last reply for any input, to keep on screen while the next one loads. */
  latest?: T;
  error?: string;
  reload(): void;
}

/** A read happens once for each input, and a failure is shown at once, also when offline. */
const DEFAULTS = {
  gcTime: 0,
  staleTime: Infinity,
  retry: false,
  networkMode: 'always',
  structuralSharing: false,
} as const;

/** Calls `load` again whenever `key` changes. For a single operation, `useApi` is shorter. */
export function useLoad<T>(
  key: unknown[],
  load: (signal: AbortSignal) => Promise<T>,
  { delayMs, ...options }: Options<T> = {},
): Loaded<T> {
  // Replies can hold labels. Each component has a cache of its own that ends with it, so no reply
  // outlives a sign-out, or reaches another person's page while the server renders it.
  const [client] = useState(() => new QueryClient({ defaultOptions: { queries: DEFAULTS } }));
  async function queryFn({ signal }: { signal: AbortSignal }): Promise<T> {
    if (delayMs) await new Promise((resolve) => setTimeout(resolve, delayMs));
    signal.throwIfAborted();
    return load(signal);
  }
  const { data, error, refetch } = useQuery({ queryKey: key, queryFn, ...options }, client);
  const [latest, setLatest] = useState(data);
  if (data !== undefined && data !== latest) setLatest(data);
  const reload = (): void => void refetch();
  return { data, latest, error: error ? errorMessage(error) : undefined, reload };
}

/** Reads an operation by its route, and again whenever the input changes. */
export function useApi<R extends Extract<Route, `GET ${string}`>>(
  route: R,
  input: InputOf<R>,
  options?: Options<OutputOf<R>>,
): Loaded<OutputOf<R>> {
  return useLoad([route, input], (signal) => api(route, input, { signal }), options);
}
