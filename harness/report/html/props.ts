import type { CaseRun } from '../../model/results.ts';
import type { History } from './history.ts';
import type { Palette } from './palette.ts';

/** What every part of a case's page is drawn from. */
export interface CaseProps {
  run: CaseRun;
  history: History;
  palette: Palette;
}
