import type {
  RevertRequest,
  RevertResult,
  RevertStep,
} from 'backstage-plugin-drift-common';
import { type ReactNode, useState } from 'react';
import { count } from '../../model/text';
import { describeWrites } from '../../model/writes';
import { DividedList } from '../common/layout';
import { Message } from '../common/text';
import { DifferenceList } from '../findings/DifferenceList';
import type { EndTask } from '../tasks/Task';
import { PreviewDialog } from './PreviewDialog';
import { PreviewSection } from './PreviewSection';
import { RevertStepItem } from './RevertStepItem';

const DONE = { Revert: 'Reverted', Deploy: 'Deployed' } as const;

const isDeletion = ({ action }: RevertStep) => action === 'delete';

interface StepsDialogProps {
  title: string;
  verb: keyof typeof DONE;
  send: (request: RevertRequest) => Promise<RevertResult>;
  /** Shown above a preview that has writes. */
  introduce: (revision?: string) => ReactNode;
  onClose: EndTask;
}

/** Previews writes object by object, and takes a confirmation for each deletion. */
export function StepsDialog({
  title,
  verb,
  send,
  introduce,
  onClose,
}: StepsDialogProps) {
  // Held by identity, so that no confirmation carries over to a new preview.
  const [confirmed, setConfirmed] = useState<RevertStep[]>([]);

  function action({ steps, previewId }: RevertResult) {
    if (steps.length === 0) return undefined;
    const chosen = steps.filter(
      step => !isDeletion(step) || confirmed.includes(step),
    );
    const deletions = chosen.filter(isDeletion);
    const andDelete =
      deletions.length > 0
        ? ` and delete ${count(deletions.length, 'object')}`
        : '';
    return {
      label: steps.every(isDeletion) ? 'Delete' : `${verb}${andDelete}`,
      disabled: chosen.length === 0,
      async run() {
        const confirmDeletions = deletions.flatMap(({ findings }) =>
          findings.map(({ id }) => id),
        );
        onClose(
          describeWrites(
            DONE[verb],
            await send({ previewId, confirmDeletions }),
            chosen,
          ),
        );
      },
    };
  }

  return (
    <PreviewDialog
      title={title}
      load={() => send({ dryRun: true })}
      action={action}
      onCancel={() => onClose()}
    >
      {({ steps, skipped, revision }) => (
        <>
          {steps.length === 0 ? (
            <Message>
              {`There is nothing that Drift can ${verb.toLowerCase()} here.`}
            </Message>
          ) : (
            introduce(revision)
          )}
          <DividedList label="Writes">
            {steps.map((step, index) => (
              <RevertStepItem
                key={index}
                step={step}
                confirmed={confirmed.includes(step)}
                onConfirm={checked =>
                  setConfirmed(
                    checked
                      ? [...confirmed, step]
                      : confirmed.filter(other => other !== step),
                  )
                }
              />
            ))}
          </DividedList>
          <PreviewSection title="Left as it is" length={skipped.length}>
            <DifferenceList
              differences={skipped.map(({ finding, reason }) => ({
                ...finding,
                reason,
              }))}
              note={({ reason }) => <Message>{reason}</Message>}
            />
          </PreviewSection>
        </>
      )}
    </PreviewDialog>
  );
}
