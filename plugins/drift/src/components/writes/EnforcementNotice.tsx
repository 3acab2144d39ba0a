import type { DriftException } from 'backstage-plugin-drift-common';
import { Disclosure } from '../common/Disclosure';
import { Stack } from '../common/layout';
import { Notice } from '../common/Notice';
import { Snippet } from '../common/Snippet';
import { Muted } from '../common/text';

/** How an exception stands with Argo CD or Flux: before its approval, while in force, and after its end. */
export function EnforcementNotice({
  exception: { state, enforcement, widerHold, leftoverRule },
}: {
  exception: DriftException;
}) {
  const warning = state === 'pending' ? widerHold?.message : leftoverRule;
  if (warning) return <Notice tone="warning" title={warning} />;
  if (!enforcement) return null;
  const { enforced, message, snippet } = enforcement;
  if (enforced) return <Muted>{message}</Muted>;
  return (
    <Stack gap={0.5}>
      <Notice tone="warning" title={message} />
      {snippet && (
        <Disclosure title="What to commit to enforce it">
          <Snippet text={snippet} copyLabel="Copy the snippet" />
        </Disclosure>
      )}
    </Stack>
  );
}
