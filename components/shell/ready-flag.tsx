'use client';

import { useEffect } from 'react';

/** Marks the page once its scripts run. Until then its buttons take no clicks. */
export function ReadyFlag(): null {
  useEffect(() => void (document.documentElement.dataset.ready = ''), []);
  return null;
}
