import Divider from '@material-ui/core/Divider';
import type { Claim, ClaimState } from 'backstage-plugin-drift-common';
import { useId, useState } from 'react';
import type { ClaimAction } from '../../api/inputs';
import { usePagedQuery } from '../../hooks/usePagedQuery';
import { ActionButton } from '../common/ActionButton';
import { Answer } from '../common/Answer';
import { DividedList, Row, Stack } from '../common/layout';
import { Pager } from '../common/Pager';
import { Panel } from '../common/Panel';
import { Muted } from '../common/text';
import { Toggle } from '../common/Toggle';
import { Outcome } from '../tasks/Outcome';
import type { StartTask } from '../tasks/Task';
import { TaskDialog } from '../tasks/TaskDialog';
import { useTask } from '../tasks/useTask';
import { CLAIM_WORDING } from './ClaimDialog';
import { ClaimSummary } from './ClaimSummary';

const VIEWS: Record<ClaimState, { label: string; actions: ClaimAction[] }> = {
  waiting: { label: 'Waiting', actions: ['confirm', 'refuse'] },
  confirmed: { label: 'Confirmed', actions: ['refuse'] },
  refused: { label: 'Refused', actions: ['confirm'] },
};

function ClaimItem({ claim, onStart }: { claim: Claim; onStart: StartTask }) {
  const summaryId = useId();
  return (
    <li>
      <Stack>
        <div id={summaryId}>
          <Stack gap={0.5}>
            <ClaimSummary claim={claim} />
          </Stack>
        </div>
        <Row>
          {VIEWS[claim.state].actions.map(action => (
            <ActionButton
              key={action}
              aria-describedby={summaryId}
              onClick={() => onStart({ type: 'claim', claim, action })}
            >
              {CLAIM_WORDING[action].label}
            </ActionButton>
          ))}
        </Row>
      </Stack>
    </li>
  );
}

/** For admins: the claims on namespaces that a scope covers only by a bare `*`. */
export function ClaimsPanel() {
  const [state, setState] = useState<ClaimState>('waiting');
  const { task, start, end, outcome, outcomePanel } = useTask();
  const query = usePagedQuery('listClaims', { state: [state], limit: 10 });
  return (
    <Panel
      ref={outcomePanel}
      title="Claims on namespaces"
      action={<Pager pages={query.pages} />}
    >
      <Row>
        {(Object.keys(VIEWS) as ClaimState[]).map(name => (
          <Toggle
            key={name}
            pressed={name === state}
            onClick={() => setState(name)}
          >
            {VIEWS[name].label}
          </Toggle>
        ))}
      </Row>
      <Divider />
      <Outcome>{outcome}</Outcome>
      <Answer query={query} subject="the claims">
        {({ items }) =>
          items.length === 0 ? (
            <Muted>No claim is {state}.</Muted>
          ) : (
            <DividedList>
              {items.map(claim => (
                <ClaimItem key={claim.id} claim={claim} onStart={start} />
              ))}
            </DividedList>
          )
        }
      </Answer>
      <TaskDialog task={task} onClose={end} />
    </Panel>
  );
}
