import type { ReactNode } from 'react';
import { useReader } from '../reader-context';
import { CompareDialog } from './compare-dialog';
import { FilmstripPanel } from './filmstrip';
import { LoopsPanel } from './loops-panel';
import { SearchPanel } from './search-panel';
import { TaskPanel } from './task-panel';
import { ZoomDialog } from './zoom-dialog';

const PANELS = {
  task: TaskPanel,
  search: SearchPanel,
  loops: LoopsPanel,
  filmstrip: FilmstripPanel,
  compare: CompareDialog,
  skim: null,
};

export function Panels(): ReactNode {
  const panel = useReader((state) => state.panel);
  const zoomed = useReader((state) => state.zoomed);
  const Open = panel && PANELS[panel];
  return (
    <>
      {Open && <Open />}
      {zoomed && <ZoomDialog image={zoomed} />}
    </>
  );
}
