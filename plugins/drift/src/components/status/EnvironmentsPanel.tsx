import type {
  EntityStatus,
  Finding,
  Target,
} from 'backstage-plugin-drift-common';
import type { ReactNode } from 'react';
import { groupBy, isRelease, isUnsettled } from '../../model/edits';
import { objectName, subjectName } from '../../model/fieldName';
import { TYPE_LABELS } from '../../model/text';
import { Badge } from '../common/Badge';
import { Row } from '../common/layout';
import { Panel } from '../common/Panel';
import { RecordTable } from '../common/RecordTable';
import { ShowMore } from '../common/ShowMore';
import { Code, Muted } from '../common/text';
import { Ago } from '../common/time';
import { brief } from '../findings/BriefValues';
import { Revision, shortRevision } from './Revision';
import { RELEASE_LOOK, StatusBadges } from './StatusBadges';

interface Line {
  key: string;
  label: ReactNode;
  cell: (target: Target) => ReactNode;
}

function factLines(findings: Finding[]): Line[] {
  const facts: Record<string, Line['cell']> = {
    Status: target => (
      <Row>
        <StatusBadges subject={target} targets={[target]} findings={findings} />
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
    Checked: ({ checkedAt }) =>
      checkedAt ? <Ago at={checkedAt} /> : 'not yet',
  };
  return Object.entries(facts).map(([key, cell]) => ({
    key,
    label: <strong>{key}</strong>,
    cell,
  }));
}

/** One field, in the environments where it differs. */
function fieldLine(findings: Finding[]): Line {
  const [first] = findings;
  return {
    key: first.id,
    label: (
      <div title={first.field}>
        <strong>{subjectName(first)}</strong>
        {first.field && <Muted>{objectName(first)}</Muted>}
      </div>
    ),
    cell({ name, sync }) {
      if (sync === 'Unknown') return <Muted>not known</Muted>;
      const here = findings.filter(({ target }) => target === name);
      if (here.length === 0) return <Muted>no difference found</Muted>;
      return here.map(finding => <Values key={finding.id} {...finding} />);
    },
  };
}

function Values(finding: Finding) {
  const { type, exceptionId, field, live, desired, valuesWithheld } = finding;
  return (
    <div>
      {isRelease(finding) ? (
        <Badge {...RELEASE_LOOK} />
      ) : (
        <Badge tone={isUnsettled(finding) ? 'warning' : 'neutral'}>
          {exceptionId ? 'Excepted' : TYPE_LABELS[type]}
        </Badge>
      )}
      {field && !valuesWithheld && (
        <>
          <div>
            Live: <Code>{brief(live)}</Code>
          </div>
          <Muted>
            Git: <Code>{brief(desired)}</Code>
          </Muted>
        </>
      )}
    </div>
  );
}

/** A column for each environment, and a row for each field that differs in any. */
export function EnvironmentsPanel({
  status: { targets, findings },
}: {
  status: EntityStatus;
}) {
  if (targets.length < 2) return null;
  const fields = groupBy(findings, one => [objectName(one), one.field]);
  return (
    <Panel title="Environments side by side">
      <ShowMore items={fields} step={5}>
        {shown => (
          <RecordTable<Line>
            label="Environments"
            items={[...factLines(findings), ...shown.map(fieldLine)]}
            keyOf={({ key }) => key}
            columns={[
              { title: 'Environment', cell: ({ label }) => label },
              ...targets.map(target => ({
                title: target.name,
                cell: (line: Line) => line.cell(target),
              })),
            ]}
          />
        )}
      </ShowMore>
    </Panel>
  );
}
