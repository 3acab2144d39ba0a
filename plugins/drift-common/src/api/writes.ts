import { z } from 'zod';
import type {
  Adoption,
  RevertResult,
  SyncResult,
  WriteSwitch,
} from '../types/writes';
import { driftLimits, requiredText, string, text, write } from './fields';
import { ENTITY_PATH, answer } from './operation';

const previewed = write.extend({
  previewId: string
    .optional()
    .describe(
      'Refuses if an object, or Git, has changed since that preview. A new status is no change.',
    ),
});
const revert = previewed.extend({
  confirmDeletions: z
    .array(string)
    .optional()
    .describe('The findings whose objects may be deleted'),
});
const resource = z.object({
  apiVersion: string,
  kind: string,
  namespace: string.optional(),
  name: string,
});

export const writeOperations = {
  revertFinding: {
    method: 'post',
    path: '/findings/{id}/revert',
    summary: 'Revert a finding to what was deployed',
    byPerson: true,
    body: revert.extend({
      resourceVersion: string
        .optional()
        .describe('Refuses unless the object has exactly this version'),
    }),
    answer: answer<RevertResult>(),
  },
  revertTarget: {
    method: 'post',
    path: `${ENTITY_PATH}/revert`,
    summary: 'Revert an object or a target to what was deployed',
    byPerson: true,
    body: revert.extend({
      target: string,
      resource: resource
        .optional()
        .describe(
          'Default: every object of the target, but for unmanaged ones',
        ),
      findingIds: z
        .array(string)
        .optional()
        .describe('Narrows it to these findings'),
    }),
    answer: answer<RevertResult>(),
  },
  deployTarget: {
    method: 'post',
    path: `${ENTITY_PATH}/deploy`,
    summary: 'Deploy the newest commit, where no deployer does',
    byPerson: true,
    body: revert.extend({ target: string }),
    answer: answer<RevertResult>(),
  },
  undoWrite: {
    method: 'post',
    path: '/writes/{id}/undo',
    summary: 'Undo a write',
    byPerson: true,
    body: z.strictObject({}) as z.ZodType<object, object>,
    answer: answer<{ writeId: string }>(),
  },
  syncTarget: {
    method: 'post',
    path: `${ENTITY_PATH}/sync`,
    summary: "Ask a target's deployer to sync",
    byPerson: true,
    body: previewed.extend({ target: string }),
    answer: answer<SyncResult>(),
  },
  adoptFinding: {
    method: 'post',
    path: '/findings/{id}/adopt',
    summary: 'Adopt a finding into Git',
    byPerson: true,
    body: write,
    answer: answer<Adoption>(),
  },
  adoptFindings: {
    method: 'post',
    path: `${ENTITY_PATH}/adopt`,
    summary: 'Adopt several findings of one target with one patch',
    byPerson: true,
    body: write.extend({
      findingIds: z.array(string).min(1).max(driftLimits.mostFindingsPerPatch),
    }),
    answer: answer<Adoption>(),
  },
  getWriteSwitch: {
    method: 'get',
    path: '/writes/switch',
    summary: 'Read the emergency switch',
    answer: answer<WriteSwitch>(),
  },
  stopWrites: {
    method: 'post',
    path: '/writes/stop',
    summary: 'Stop all writing',
    byPerson: true,
    body: z.object({ reason: requiredText }),
    answer: answer<WriteSwitch>(),
  },
  allowWrites: {
    method: 'post',
    path: '/writes/allow',
    summary: 'Allow writing again',
    byPerson: true,
    body: z.object({ reason: text.default('') }),
    answer: answer<WriteSwitch>(),
  },
} as const;
