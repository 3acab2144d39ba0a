import { createApiRef } from '@backstage/core-plugin-api';
import type {
  Adoption,
  Claim,
  ClaimState,
  Coverage,
  DeployRequest,
  DriftException,
  EntityStatus,
  ExceptionAction,
  ExceptionRequest,
  ExceptionState,
  Finding,
  FleetFacets,
  FleetHighlights,
  FleetPage,
  FollowUpNote,
  HandOverPreview,
  HandOverRequest,
  HandOverRule,
  InboxView,
  JournalEntry,
  Page,
  PauseRequest,
  Responsibilities,
  RevertRequest,
  RevertResult,
  SyncRequest,
  SyncResult,
  TargetRevertRequest,
  UnassignedObject,
  Viewer,
  WriteSwitch,
} from 'backstage-plugin-drift-common';

/** The backend's limits, repeated here so that forms can explain them early. */
export const MAX_TEXT_LENGTH = 2000;
export const MAX_FINDINGS_PER_REQUEST = 200;
export const MIN_REDACTION_LENGTH = 4;

export type Paging = { cursor?: string; limit: number };

export type JournalFilter = {
  entityRef?: string;
  findingId?: string;
  team?: string[];
  person?: string[];
  type?: string[];
  from?: string;
  to?: string;
};

type ExceptionFilter =
  { view: InboxView } | { entityRef: string; state: ExceptionState[] };

export type TeamScope = { mine?: boolean; team?: string[]; system?: string[] };

export type FleetScope = TeamScope & {
  environment?: string[];
  cluster?: string[];
};

export type FleetFilter = FleetScope & {
  sync?: string[];
  health?: string[];
  search?: string;
  sort?: string;
  order?: string;
};

export type ExportFormat = 'csv' | 'json';

/** What someone other than the requester may do with an exception. */
export type DecisionAction = ExceptionAction | 'review';

export type ClaimAction = 'confirm' | 'refuse';

export type SwitchAction = 'stop' | 'allow';

type Read<Input, Answer> = (
  input: Input,
  signal?: AbortSignal,
) => Promise<Answer>;

export interface DriftApi {
  getViewer(signal?: AbortSignal): Promise<Viewer>;

  getEntityStatus: Read<string, EntityStatus>;
  getResponsibilities: Read<string, Responsibilities>;
  refreshEntity(entityRef: string): Promise<void>;
  saveNote(findingId: string, text: string): Promise<FollowUpNote>;

  getException: Read<string, DriftException>;
  getExceptions: Read<ExceptionFilter & Paging, Page<DriftException>>;
  getInboxCounts(signal?: AbortSignal): Promise<Record<InboxView, number>>;
  previewHandOver: Read<
    { entityRef: string; handOver: HandOverRule },
    HandOverPreview
  >;
  requestException(
    request: ExceptionRequest | HandOverRequest | PauseRequest,
  ): Promise<DriftException>;
  actOnException(
    id: string,
    action: DecisionAction,
    comment?: string,
  ): Promise<DriftException>;

  revertFinding(id: string, request: RevertRequest): Promise<RevertResult>;
  revertTarget(
    entityRef: string,
    request: TargetRevertRequest,
  ): Promise<RevertResult>;
  deployTarget(
    entityRef: string,
    request: DeployRequest,
  ): Promise<RevertResult>;
  undoWrite(id: string): Promise<void>;
  syncTarget(entityRef: string, request: SyncRequest): Promise<SyncResult>;
  adoptFinding(id: string, request: { dryRun?: boolean }): Promise<Adoption>;
  getWriteSwitch(signal?: AbortSignal): Promise<WriteSwitch>;
  setWriteSwitch(action: SwitchAction, reason: string): Promise<WriteSwitch>;

  getJournal: Read<JournalFilter & Paging, Page<JournalEntry>>;
  exportJournal(filter: JournalFilter, format: ExportFormat): Promise<Blob>;
  redact(redaction: {
    entityRef?: string;
    value: string;
    reason: string;
  }): Promise<{ entries: number }>;

  getClaims: Read<{ state: ClaimState } & Paging, Page<Claim>>;
  decideClaim(
    id: string,
    action: ClaimAction,
    comment?: string,
  ): Promise<Claim>;

  getFleet: Read<FleetFilter & Paging, FleetPage>;
  getFacets(signal?: AbortSignal): Promise<FleetFacets>;
  getHighlights: Read<FleetScope, FleetHighlights>;
  getUnmanaged: Read<
    FleetScope & Paging,
    Page<Finding & { entityRef: string }>
  >;
  getCoverage: Read<TeamScope & Paging, Coverage>;
  getUnassigned: Read<Paging, Page<UnassignedObject>>;
}

export const driftApiRef = createApiRef<DriftApi>({
  id: 'plugin.drift.service',
});
