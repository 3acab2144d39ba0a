import { useApi } from '@backstage/core-plugin-api';
import RefreshIcon from '@material-ui/icons/Refresh';
import type { EntityStatus } from 'backstage-plugin-drift-common';
import { useState } from 'react';
import { driftApiRef } from '../../api/DriftApi';
import { useAction } from '../../hooks/useAction';
import { ActionButton } from '../common/ActionButton';
import { Muted } from '../common/text';

/** Asks for a check now. Its answer takes a line of its own in the panel's header. */
export function RefreshButton({
  status,
  onAsked,
}: {
  status: EntityStatus;
  onAsked: () => void;
}) {
  const api = useApi(driftApiRef);
  const { run, running, error } = useAction();
  const [asked, setAsked] = useState<Pick<EntityStatus, 'checkedAt'>>();
  const progress =
    asked &&
    (asked.checkedAt === status.checkedAt
      ? 'A check was requested.'
      : 'Checked again.');
  const message = error ?? progress;

  async function refresh() {
    await api.refreshEntity({ entityRef: status.entityRef });
    setAsked({ checkedAt: status.checkedAt });
    onAsked();
  }

  return (
    <>
      <ActionButton
        startIcon={<RefreshIcon />}
        aria-disabled={running}
        onClick={() => run(refresh)}
      >
        Refresh
      </ActionButton>
      <div
        role="status"
        style={message ? { flexBasis: '100%' } : { position: 'absolute' }}
      >
        {message && <Muted>{message}</Muted>}
      </div>
    </>
  );
}
