import Divider from '@material-ui/core/Divider';
import Typography from '@material-ui/core/Typography';
import type { EntityStatus } from 'backstage-plugin-drift-common';
import { exceptionsInForce } from '../../model/exceptions';
import { count, resourceLabel } from '../../model/text';
import { CatalogLink } from '../common/CatalogLink';
import { Row, Stack } from '../common/layout';
import { Notice } from '../common/Notice';
import { Muted } from '../common/text';
import { Ago } from '../common/time';
import { Approval } from '../exceptions/Approval';
import { selfHealState } from '../writes/SelfHealMode';
import { WritesStoppedNotice } from '../writes/WritesStoppedNotice';
import { DeployerVerdict } from './DeployerVerdict';
import { Environments } from './Environments';
import { Fact, Facts } from './Facts';
import { ProblemNotice } from './ProblemNotice';
import { Revision } from './Revision';
import { StatusBadges } from './StatusBadges';
import { TargetFlags } from './TargetFlags';

const MAX_APPROVALS = 3;

export function StatusSummary({ status }: { status: EntityStatus }) {
  const { targets, culprit, owner, checkedAt } = status;
  // An advisory target does not speak for the entity, so it is listed even when alone.
  const onlyTarget =
    targets.length === 1 && !targets[0].advisory ? targets[0] : undefined;
  return (
    <Stack gap={1.5}>
      <div role="status" aria-label="Sync and health">
        <Row>
          <StatusBadges subject={status} targets={targets} size="large" />
        </Row>
      </div>
      {culprit && (
        <Typography variant="body2">
          <strong>{resourceLabel(culprit.resource)}</strong>: {culprit.message}
        </Typography>
      )}
      <WritesStoppedNotice stopped={status.writesStopped} />
      <ExceptionSummary status={status} />
      <ConflictCount status={status} />
      {onlyTarget && <TargetFlags target={onlyTarget} />}
      {onlyTarget && <DeployerVerdict target={onlyTarget} />}
      {onlyTarget && <ProblemNotice target={onlyTarget} />}
      <Facts>
        <Fact label="Owner">
          {owner ? <CatalogLink entityRef={owner} /> : 'none'}
        </Fact>
        {onlyTarget?.report && (
          <Fact label="Workspace">{onlyTarget.report.workspace}</Fact>
        )}
        {onlyTarget && !onlyTarget.report && (
          <Fact label="Git revision">
            <Revision target={onlyTarget} />
          </Fact>
        )}
        <Fact label="Checked">
          {checkedAt ? <Ago at={checkedAt} /> : 'not yet'}
        </Fact>
        <Fact label="Findings">{describeFindings(status)}</Fact>
        {onlyTarget?.selfHeal && !onlyTarget.deployer && (
          <Fact label="Self-heal">{selfHealState(onlyTarget.selfHeal)}</Fact>
        )}
      </Facts>
      {!onlyTarget && targets.length > 0 && (
        <>
          <Divider />
          <Environments status={status} />
        </>
      )}
    </Stack>
  );
}

function describeFindings({
  findingCount,
  findings,
  sync,
  targets,
}: EntityStatus): string {
  if (findingCount === 0) return sync === 'Unknown' ? 'none known' : 'none';
  const excepted = findings.filter(finding => finding.exceptionId).length;
  const advisory = findings.filter(finding =>
    targets.some(target => target.advisory && target.name === finding.target),
  ).length;
  const unmanaged = findings.filter(({ type }) => type === 'unmanaged').length;
  const notes = [
    unmanaged && `${unmanaged} unmanaged`,
    excepted && `${excepted} excepted`,
    advisory && `${advisory} advisory`,
  ].filter(Boolean);
  return notes.length > 0
    ? `${findingCount} (${notes.join(', ')})`
    : String(findingCount);
}

function ConflictCount({ status }: { status: EntityStatus }) {
  const { length } = status.targets.flatMap(({ conflicts = [] }) => conflicts);
  return length ? (
    <Typography variant="body2">
      {count(length, 'conflict')} between owners
    </Typography>
  ) : null;
}

function ExceptionSummary({ status }: { status: EntityStatus }) {
  const inForce = status.sync === 'Excepted' ? exceptionsInForce(status) : [];
  const pending = status.exceptions.filter(
    ({ state }) => state === 'pending',
  ).length;
  // A pause has its own line, beside its target.
  const warnings = new Set(
    status.exceptions.flatMap(({ kind, enforcement, leftoverRule }) =>
      kind !== 'pause' && enforcement?.enforced === false
        ? enforcement.message
        : (leftoverRule ?? []),
    ),
  );
  return (
    <Stack gap={0.5}>
      {inForce.slice(0, MAX_APPROVALS).map(exception => (
        <Approval key={exception.id} exception={exception} />
      ))}
      {inForce.length > MAX_APPROVALS && (
        <Muted>
          And {count(inForce.length - MAX_APPROVALS, 'exception')} ending later
        </Muted>
      )}
      {[...warnings].map(warning => (
        <Notice key={warning} tone="warning" title={warning} />
      ))}
      {pending > 0 && (
        <Typography variant="body2">
          {count(pending, 'request')} awaiting approval
        </Typography>
      )}
    </Stack>
  );
}
