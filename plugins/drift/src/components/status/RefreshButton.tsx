import { useApi } from '@backstage/core-plugin-api';
import RefreshIcon from '@material-ui/icons/Refresh';
import type { EntityStatus } from 'backstage-plugin-drift-common';
import { useEffect, useState } from 'react';
import { driftApiRef } from '../../api/DriftApi';
import { useAction } from '../../hooks/useAction';
import { ActionButton } from '../common/ActionButton';
import { Muted } from '../common/text';

const ANSWER_MS = 10_000;

/** Asks for a check now. Its answer takes a line of its own for a while. */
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
  const isChecked = asked && asked.checkedAt !== status.checkedAt;
  const progress = isChecked
    ? 'Checked again.'
    : asked && 'A check was requested.';
  const [isOver, setOver] = useState(false);
  const message = isOver ? undefined : (error ?? progress);

  useEffect(() => {
    setOver(false);
    if (running || !(error || isChecked)) return undefined;
    const timer = setTimeout(() => setOver(true), ANSWER_MS);
    return () => clearTimeout(timer);
  }, [running, error, isChecked]);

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
