import type {
  EntityStatus,
  Finding,
  Target,
} from 'backstage-plugin-drift-common';
import type { ReactNode } from 'react';
import { fieldLabel, TYPE_LABELS } from '../../model/text';
import { Badge } from '../common/Badge';
import { DataTable } from '../common/DataTable';
import { Row } from '../common/layout';
import { Panel } from '../common/Panel';
import { ShowMore } from '../common/ShowMore';
import { Code, Muted } from '../common/text';
import { Ago } from '../common/time';
import { BriefValues } from '../findings/BriefValues';
import { Revision, shortRevision } from './Revision';
import { StatusBadges } from './StatusBadges';

/** Without the namespace, which usually differs between environments. */
const rowLabel = ({ resource, field }: Finding) =>
  fieldLabel({ resource: { ...resource, namespace: undefined }, field });

const FACTS: Record<string, (target: Target) => ReactNode> = {
  Status: target => (
    <Row>
      <StatusBadges subject={target} targets={[target]} />
    </Row>
  ),
  Where: ({ cluster, namespace, report }) =>
    report?.workspace ?? [cluster, namespace].filter(Boolean).join(' / '),
  'Git revision': target => !target.report && <Revision target={target} />,
  Deployed: ({ deployedRevision }) =>
    deployedRevision ? (
      <Code>{shortRevision(deployedRevision)}</Code>
    ) : (
      <Muted>not known</Muted>
    ),
  Checked: ({ checkedAt }) => (checkedAt ? <Ago at={checkedAt} /> : 'not yet'),
};

/** A column for each environment, and a row for each field that differs in any. */
export function EnvironmentsPanel({
  status: { targets, findings },
}: {
  status: EntityStatus;
}) {
  if (targets.length < 2) return null;
  const row = (
    key: string,
    label: ReactNode,
    cell: (target: Target) => ReactNode,
  ) => (
    <tr key={key}>
      <th scope="row">{label}</th>
      {targets.map(target => (
        <td key={target.name}>{cell(target)}</td>
      ))}
    </tr>
  );
  return (
    <Panel title="Environments side by side">
      <ShowMore items={[...new Set(findings.map(rowLabel))]} step={5}>
        {labels => (
          <DataTable label="Environments">
            <thead>
              <tr>
                <td />
                {targets.map(({ name }) => (
                  <th key={name} scope="col">
                    {name}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {Object.entries(FACTS).map(([label, cell]) =>
                row(label, label, cell),
              )}
              {labels.map(label =>
                row(
                  label,
                  <span style={{ overflowWrap: 'anywhere' }}>
                    <Code>{label}</Code>
                  </span>,
                  target => (
                    <FieldCell
                      target={target}
                      findings={findings.filter(
                        finding =>
                          finding.target === target.name &&
                          rowLabel(finding) === label,
                      )}
                    />
                  ),
                ),
              )}
            </tbody>
          </DataTable>
        )}
      </ShowMore>
    </Panel>
  );
}

function FieldCell({
  target,
  findings,
}: {
  target: Target;
  findings: Finding[];
}) {
  if (target.sync === 'Unknown') return <Muted>not known</Muted>;
  if (findings.length === 0) return <Muted>no finding</Muted>;
  return (
    <>
      {findings.map(({ id, type, exceptionId, field, ...values }) => (
        <div key={id}>
          <Badge
            tone={exceptionId || type === 'unmanaged' ? 'neutral' : 'warning'}
          >
            {exceptionId ? 'Excepted' : TYPE_LABELS[type]}
          </Badge>{' '}
          {field && <BriefValues {...values} />}
        </div>
      ))}
    </>
  );
}
