import * as contracts from '@/lib/core/api/calibration';
import { operation } from '../platform/operation';
import { loadTraining } from '../reviews/training';

export const getTraining = operation(contracts.getTraining, loadTraining);
