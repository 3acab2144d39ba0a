import { stringifyEntityRef } from '@backstage/catalog-model';
import { Link } from '@backstage/core-components';
import { useEntity } from '@backstage/plugin-catalog-react';
import type { FleetPage } from 'backstage-plugin-drift-common';
import { SYNC_ORDER } from 'backstage-plugin-drift-common';
import { queryString } from '../api/queryString';
import { useApiQuery } from '../hooks/useApiQuery';
import { usePagePath } from '../hooks/usePaths';
import { countIn } from '../model/fleet';
import { count } from '../model/text';
import { Answer } from './common/Answer';
import { Badge } from './common/Badge';
import { DriftTheme } from './common/DriftTheme';
import { EntityTabLink } from './common/EntityTabLink';
import { DividedList, Row } from './common/layout';
import { Panel } from './common/Panel';
import { Muted } from './common/text';
import {
  OverBudgetBadge,
  StatusBadges,
  SYNC_LOOKS,
} from './status/StatusBadges';

/** What a group owns, with its sub-teams, or what a system holds. */
export function FleetCard() {
  const entityRef = stringifyEntityRef(useEntity().entity);
  const scope = entityRef.startsWith('system:')
    ? { system: [entityRef] }
    : { team: [entityRef] };
  const query = useApiQuery('getFleet', { ...scope, sort: 'worst', limit: 5 });
  const pagePath = usePagePath();
  return (
    <DriftTheme>
      <Panel
        title="Drift of its services"
        action={
          pagePath && (
            <Link to={pagePath + queryString({ mine: 'false', ...scope })}>
              View all
            </Link>
          )
        }
      >
        <Answer query={query} subject="the services" currentOnly>
          {page => <Summary {...page} />}
        </Answer>
      </Panel>
    </DriftTheme>
  );
}

function Summary({ items, total, matrix }: FleetPage) {
  if (total === 0) return <Muted>Drift checks none of its services yet.</Muted>;
  const degraded = countIn(matrix, undefined, 'Degraded');
  return (
    <>
      <Row>
        {SYNC_ORDER.filter(sync => countIn(matrix, sync)).map(sync => (
          <Badge key={sync} {...SYNC_LOOKS[sync]} size="large">
            {countIn(matrix, sync)} {sync}
          </Badge>
        ))}
        {degraded > 0 && (
          <Badge tone="danger" size="large">
            {degraded} Degraded
          </Badge>
        )}
      </Row>
      <DividedList>
        {items.map(item => (
          <li key={item.entityRef}>
            <Row
              end={
                <>
                  <StatusBadges subject={item} />
                  {item.overBudget && <OverBudgetBadge />}
                </>
              }
            >
              <EntityTabLink entityRef={item.entityRef} title={item.title} />
              {item.findingCount > 0 && (
                <Muted>{count(item.findingCount, 'finding')}</Muted>
              )}
            </Row>
          </li>
        ))}
      </DividedList>
      {total > items.length && (
        <Muted>And {count(total - items.length, 'other service')}</Muted>
      )}
    </>
  );
}
