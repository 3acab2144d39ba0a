import type { FleetScope } from '../../api/inputs';
import { usePagedQuery } from '../../hooks/usePagedQuery';
import { resourceLabel } from '../../model/text';
import { Answer } from '../common/Answer';
import { DividedList } from '../common/layout';
import { Pager } from '../common/Pager';
import { Panel } from '../common/Panel';
import { Code, Muted } from '../common/text';
import { ChangedBy } from '../findings/ChangedBy';
import { FindingLine } from './FindingLine';

export function UnmanagedPanel({ scope }: { scope: FleetScope }) {
  const query = usePagedQuery(
    'listUnmanaged',
    { ...scope, limit: 5 },
    'unmanagedPage',
  );
  return (
    <Panel title="Unmanaged objects" action={<Pager pages={query.pages} />}>
      <Answer query={query} subject="the unmanaged objects" currentOnly>
        {({ items }) => (
          <>
            <Muted>
              In a service’s namespace, but in no source
              {items.length === 0 ? ': none is known.' : '.'}
            </Muted>
            <DividedList>
              {items.map(finding => (
                <FindingLine key={finding.id} finding={finding}>
                  <ChangedBy actor={finding.actor} />
                </FindingLine>
              ))}
            </DividedList>
          </>
        )}
      </Answer>
    </Panel>
  );
}

export function UnassignedPanel() {
  const query = usePagedQuery(
    'listUnassigned',
    { limit: 10 },
    'unassignedPage',
  );
  return (
    <Panel
      title="Objects without an owner"
      action={<Pager pages={query.pages} />}
    >
      <Answer query={query} subject="the objects without an owner" currentOnly>
        {({ items }) => (
          <>
            <Muted>
              Unmanaged objects that no service answers for, whatever the
              filters
              {items.length === 0 ? ': none is known.' : '.'} Only admins see
              this.
            </Muted>
            <DividedList>
              {items.map(({ cluster, resource, manager }) => (
                <li key={JSON.stringify([cluster, resource])}>
                  <Code>{resourceLabel(resource)}</Code>
                  <Muted>
                    Cluster {cluster}
                    {manager && (
                      <>
                        , written by <Code>{manager}</Code>
                      </>
                    )}
                  </Muted>
                </li>
              ))}
            </DividedList>
          </>
        )}
      </Answer>
    </Panel>
  );
}
