import type { ExceptionAction } from 'backstage-plugin-drift-common';
import type { InputOf } from './DriftApi';

type Filter<Input> = Omit<Input, 'cursor' | 'limit'>;

export type JournalFilter = Filter<InputOf<'listJournal'>>;
export type ChangeFilter = Filter<InputOf<'listChanges'>>;
export type FleetFilter = Filter<InputOf<'getFleet'>>;
export type FleetScope = Filter<InputOf<'getHighlights'>>;
export type TeamScope = Pick<FleetScope, 'mine' | 'team' | 'system'>;
export type ExportFormat = 'csv' | 'json';

/** What someone other than the requester may do with an exception. */
export type DecisionAction = ExceptionAction | 'review';
export type ClaimAction = 'confirm' | 'refuse';
export type SwitchAction = 'stop' | 'allow';
